db:
  password: unset
