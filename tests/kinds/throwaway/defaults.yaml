# The mean time of a call.
kind: forward
calls: 8
