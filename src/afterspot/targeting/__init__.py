"""Which stations to buy next, from who a brand's buyers are."""

# No mart describes fewer customers than this. The `min_customers` macro says the same to SQL.
MIN_CUSTOMERS = 5
