"""tfp-causalimpact's posterior, computed without sampling. docs/engines.md states the model."""
