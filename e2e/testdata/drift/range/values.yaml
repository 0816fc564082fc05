app:
  name: packaged
  size: 3
  private: left out
