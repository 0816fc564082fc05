from:
  chart: default
  dropped: default
