"""Format check, hashes, damaged copies, pools and working folders."""
