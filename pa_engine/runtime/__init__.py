"""What any computation needs: compiling kernels, threads, caches and memory."""
