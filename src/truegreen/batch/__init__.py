"""Many runs at once, on this machine or a cluster, and the comparison of their results."""
