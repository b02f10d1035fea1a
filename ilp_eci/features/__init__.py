"""The feature-based scorer of Gao et al. (2019), section 4.1."""
