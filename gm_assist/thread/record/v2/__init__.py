"""Record 2: the keys form a hash chain, so a trip is both the seal and the signature."""
