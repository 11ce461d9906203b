"""Every speed figure beside its baseline, in one run: `make bench`."""
