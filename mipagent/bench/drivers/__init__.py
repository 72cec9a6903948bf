"""The programs that run as a peer's timed process, one per solver.

Their imports count against the peer, so they use only their solver and the standard library.
"""
