format: 1
accepted: v0
