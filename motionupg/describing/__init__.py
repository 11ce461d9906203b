"""Words for a motion, measured from its joints."""
