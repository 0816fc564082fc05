oidc:
  clientSecret: Own7kk3e
