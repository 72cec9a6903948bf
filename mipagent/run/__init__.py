"""One run of `mipagent solve`: the inner loop and the folder that it keeps."""
