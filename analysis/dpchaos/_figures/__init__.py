"""What figures are made of: options, scales, the page, charts and their four kinds of mark."""
