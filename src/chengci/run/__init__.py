"""Where work runs and where its arrays lie: kernels, threads or a cluster, memory or disk."""
