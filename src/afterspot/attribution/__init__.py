"""Credits orders and calls to the airings that caused them."""
