app:
  name: packaged
