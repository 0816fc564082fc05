apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Namespace","metadata":{"annotations":{},"labels":{"app.kubernetes.io/managed-by":"zarf"},"name":"zarf"}}
    creationTimestamp: "2027-01-01T02:08:34Z"
    labels:
      app.kubernetes.io/managed-by: zarf
      kubernetes.io/metadata.name: zarf
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:kubernetes.io/metadata.name: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2027-01-01T02:08:34Z"
    name: zarf
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    history.json.gz: H4sIAAAAAAAA/8RYaW8ct7L9KwPifXpvRuJe5AABnuDYTgyvUmLf2BaCIlkcNdzTPbe7R7mOoP9+we7RZkl27ATJF0HTqCJPLeewyDOW226NA1uKOdtg/IArYkvWn7QbNmfUDF1FPVu+O2PNdh2oG+2Gal2MJJew4GLBxU9cLrlbKveWzRnGoWobtmSJNnX7kc3ZKXX99Ens8T3O5qxK1AzV8JEtGUAmriIEqxI5ThjBCw7KCcdVMsIrgQAxo0QfkqdkEKVz5DVG5wKwOevbbRcLov3f2u7D/hqrZn9vaNu6348YT2h/F1i/H4hz6TMCChBOU45B7f+OXV7sTBYl8gWuk9WLEezegN3e7/3A5qzdDrEdI++3MRIlSmzOYrvetA01Q0kT62kYqmbVF1TVQCUdTdNum0jseM46Oq1KJnq2PBtzvD8alZyOv0YkPFHwkELGiAjKcGUEcSUoorLaJSO5FMiBLcX5nMUTbFaUfq2azbZAaLZ1PWebtmqGsklHse1S+a/B9bXKpmpF/TD+RmnskqRyoIQ0NjrA7Ln1SquYlFFodQzZCyIuUBJGCzFKZ4UJSY9QKJdAEw5YNvpQNYkt2Vvs8sspqQ/aJlcrNmdrGvDC7Cae2y2CXTypBorDtit2Y0nK59WqoxUO9OCE4od+uy6NSCRkjIkngYpzBVZHGSGGSKQVWG641UqRDtqASz5bpCyENpw4J9LsfM7CtqrHPN2zb+n5fsD1hi3Zo66az7iYPcFmVkgw27W/mf0f55zfCOeU7zk9BrSuVh0OU/XfsT521WboF0O7mAhTWmZTbzusq99p0dOwOMWuwlDvOmdV9UP38cUpdV2VqJ+KO33cG6ZaCgljy4qlFkZCCauvVg0ltsxY9zRnm649pQabSI+qeiQ2i7s89nvDfwZ2fP5JR18V6qqzO/r3turKskO3pTlrm/pjwRPrbT8UjTg7P5+zar1pu9KE53O2xqbK1N+7YvnSbzBe64h8AfDCbMH3PuK6Zsfnx/OL9E2rXyRwecba5kFHWDh1xhJl3NbDjmxU1yOw84L3+0maPm90SOv29HMrnZ/Pr4KZ2P71qYkn2H2Sl2mp25So24j1SxxO2HJyuztzp1hvd6I9KePOZW+38IDdioYbH8//jqTOGeYxB+/OWFwXjaB40s7es/95e3D46NfXB4e/Pnt4dHTw+OF7Nnu/5VzR9He2w7JXt6sC9auLc6nB31Kgvz0re+M5MBsPsNmHbaA41LM47jWLo5SucTN7z2o6pXpxlbynD18/fPqezRaLy6b4rrTEbLFI3cdFt22+66k7pe4rcnhc5KDpB/xEDQ4fPv7xxfOLZmNL1rTdcMKK/YVs3bDfFbYcE9NWbMnKPi27VqYxgBsmVZNvWLw8ODp68+Lw+3K8UtNXQ1Xwl0pOO0+Nf3YlHtOnC+EodKur13eI84oamtR5PI2n0YXSgy9JYVVyU9eUHtyk8SeUHNn6fPL+ukN+zvoBh23PluzocuoYyXr785y1Yaxwenw9nNsq9Q2od55/Foy8m5W3AE1jzB9elhcQm8tpo6E4VKfTfIlVt8JNOQs7irRj8uXe/3+6XnjlbZB5PP3/2sH0toRP89iV/PQ49vnrh48fyTdv5fevzIu3b568eHL0/MA8/fkNHI3JmUa7s0LFElpxZzYGSsaAkCSjEk5HrZNGKQ1mkYIZR9NmoDIHsggcAnnLHRdORW+VlmhQOPJcYhYlrV21qppZm2cXBJ5NfFwy4TJKJ5NPTiuTKRoCKyI4FNnKDHd7X1B+yWJWyXjOA0YlffaRFAkiqzhxG0b/kaez0mR7sa3bbVci5NqisFqmkKJSGpx30mUXswCyKG669YQlSSzxbEQZYyWAUzlgMsCj45ARjIvypteAqwKQS8OTVUKHLE0Q2WNAMkroiCHrcO1QZUI7LYUFMJlIYnDgkiOebUJpES6D6WfDCQ6zaph1hKl42gyYBSjQyksQTpL3MhhJwRstd56fpD5Y0kLaFBCslUJoIYInKWUWKJRV132uEg7KEo9OgEOruVAq+ITBJ6uztJbf8LqU1CXjkI3HaDyJ7Ah0UiJxD8HJpH1QbiLRGMzZDZln/8v+6Ikyv1LPf45u+vAZ/PDy0Y9Pj16qX8yr5/Lw7ZNXP/z09ukv99INjVYpZIVeeDDEwRFYJIhZkOYm36CbBsMN5wKsBS5RZAnOGuczt0pHYT5Ptxy9slwnZ6xyIYOPIoMCCTp4KaP7Et2c1tE6k4NPKZP2UXMrQXODXHET+E7GaXZxf5hhSh31pUeDyJqTMJIHBQ6TUya5wrkAmlzG276bbV3PNtj3v40XTWbAQ9AWpFc6WwXW6QDWZw5WeqPC5Qr90Ha4olmscdzaeHLAhdIZDWljwKfsgWxy0jsYpf8uleBaRGldCE4HzY1LACHqGDG7BE6Zu1WCK5+l5RYNGq9BOiTuMVoKOksn0l0qkTNEiWRQA1kRuc8uYfKKK5AioL+uEikB6BhcsEFoENY7dFxCQKGyyTLerxIpuWx1uaFKUNZFK50KMQkI3gP3d6oEeoIgs+Y2alQksrGRUCSrEndCp7tVIgRHUqiInjwXEHOKobQ4F8KkHOw9KuFVDNJHEwOgSi6ZKGwOKWqHRlrv71eJqyHwcrnj0bgm7OnqUeQrn0GY0BIpJYFOBmOicxw52Wi50MoFK5OkTJSzDo5nVY4SkqSCkk4AolAF8eX4880w3k1j0zhlTs86/5i+/fDwtTp886+DV/qnn49e6ic/vjp8Lp8fPHt8cL++EbfRkAo+GyeCS8YjJ0EOc8jJuZvjBCqMBgQoT14aqVUgcsHqGCwI8YVxQmLkMceYjaXsEbkmsFK5nLwpEvclfbPeU3CpnJxaZaUSiZi4RNQeFVFgVw9tZYVr72zMm6ytpci9FGAQopdJOeVTVo4Cqns0BlKUwmWKiMoY0kJDjDYKiCFmsulujUEngkYVkXtJAJabomMYtM+QpLlTYzxoZQQigpSaBxC6HC6atBIyWyGvawyoYBW3wmatiGuvMfgi8lE4b4D0/RrDtdQAypcao+KRVHLGBQ0yS4/pTo0xYBLnGilIBTxGYdA4lJ68EFnmeLfGSGF5mdyzN0SWPCglKTiTUTuuPb9HYyAYS9yCcuiy0S7ZoG0iaVVGCAE+O4lcewF5NzHx+E6Z2fUEBCIbrBZCOCFAJq3K8CciRU+YckSMkHwIFp1OAJy0DiEjVylGgeYe9ZhWvxSFGxfWd2x6En2Gk91sP+GA+yN7R/24wvru7Oo97otvZs233TAv2DJefU+wP/lrNPUT5NMF8n7Uly9ot8H8+RIdn58fn/83AAD//ybdy/ztGAAA
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
    labels:
      zarf-ansible/history: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:history.json.gz: {}
        f:metadata:
          f:labels:
            f:zarf-ansible/history: {}
          f:ownerReferences:
            k:{"uid":"cedb23e9-8f4e-477b-90f1-860083de4129"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:41Z"
    name: zarf-ansible-history.shop
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-shop
      uid: cedb23e9-8f4e-477b-90f1-860083de4129
  type: Opaque
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/8SWXW9ctxGG/8riXBZqwvkgZ6irCo1ix/Cn5NiNDV0Mh0N5UXlX2F2pSA399+KsHMVupRjoTW7P4TvkDOd9OJ+msd58tN10CAfTpfk/7Tymw2n7YX05HUyb8PWm/7A8j+1u/9Uwl8NAUiHAXFzFRk2lEpN3ymSFvY0KEQkMw7yIO2qB3DonBEsxYjqYrPflbrlebafD92f7fWJ5udtOh58mW63WVyuPvz1+cfp6/rDssdotd79Oh5PIiEQurVAPTWEuFZKQgibqGSqBifgwtNp6jZ7NUDUqm6s2mQ6m69hsl+vVdDjBd+m7dJdk9Olwt7mKg2lrF3Oyb44f/Yhv3+EPr/KLd2+fvHhy+vwoP/35rZxOB9NydXl1e1xfr1bhu1k+FW/RcxbAQCdQdubOhphtQG95OpiX72I1x3dJ0qKWpAmUvBZitGygURPagOlgWm+W58vVYj0W17ZZWruIxdPjN8dP58PrMFTstStTHuE5pICLGoyCQ+5XPzs+PT16dDzvPqjnmlIzJ6yjelBARKEUqbS9/tourmKxXe7iO19frK82c4aJi0Fh7K07EYtWRR3qAySKwdeybdhcpKmnkWHuFhRRGs16luSaZJhkdfxatbPz+YAJc+qFgNvA3GBUaxaZgN3a4PabZo4PrIxQRPKIQGsq2jXSKN2wmNwls13sPthusdwtNmF9VpYhNkBImCoKKEat2DJGq5nxs/K/St9KMGDpzaQUBGCAVgMRBxhQoS81vxdcqERyBVErnICo1W6t9sIDS0lfqV4enZ6+fXHyw3Q4JRm5mucaMDSEO0FPVZpi59pIp5u5gffJfLoLMLtq+st0dnMwrVcn8XF9HfPvHsOuLm7bdvshLi6mw083Nzc3B9M2drvl6nz7J9qNT57J45c//vT09CX9kl89x5N3T149fv3u6S8P2s0yU2+DrEKVHEk0pFiIDwhOeXxlN5acckogpUhCg4GiJWsdqRA75D+22/BKJXHXXEjbkOowhASFW0V0/ZbdlNmL5tFq7yO4OqeCwilbopTbXJftznax2MT5crvb/Lqw3jexnXu0weAUkDE1ErWulLvOnmvCocP+V3t5dXGxuLTt9l/rzVyoLFUaF8FKPApJUW5S6khSsGZqdxG2u/XGzmPhF7bfOtdQSUA8LAfnLLWPKlG6YlWJ/gAlEoNj0daUG6esXaQ5u9vQLkr5fkokqgNLKpYtVxZUi1TNSzQeqNDvo8QY4miRjSUKeKpDu/VKiQShWf2SEr2LsDdtpQELlKqmCaUZ0MgD/WFK9K6jcLEYKFTUCyo17yCtVkn1XkpYDWk4OBVno4CRi4dBL9STAvf7KdGaBgK51agJxEf3Nrd4Ash9tPIAJSp5w+rZmxh17dmhjNad1TKWWh+mxG9bH0x34c72iy/CtvEZFevL7/9tm/HX1KNV6W2YmwnlRBkiEYQbFdaecf/Eyx7JaNE7mGLL2VWTpSheEjBpK9gxRsQY3DQNmp+SwKBGqCBmQPOJV/Yxtpfm//8x3t8OMmd7xi138Sfy7fHxGzp5+4+jV/z659OX/OSnVyfP8fnRs0dHD/MtUvEc1OrICk17rpYCQm200VW/HieMzLOAUI2KGZlahLZ5HisC8I1xAs2TD/eRS4xqljikIOnoNc+I+xbfSq3RtM8vJ9Mg6gHeE5pxNYpo+7pcL+dSzRH2d3l7IVPNg0sJTxVBsolX7KRU+yCNZvQAY6Q7go5wM8o5GFjci4N48xGl388YU2hs5JYqhkhJeeaYNa5DOuZ7GVOFKYOZCSKnJsDz48LBBDgK4JeMEWqFUoEymCJxZWt1hryD1izBDzMmMbII1fmOjZIHdc3aWHBgtX4vY7LknhJbNCRJ7pAtq2GNCjBw+P2MQSjJI/qoOaJEFSKMpnkYa+KaHmCMtFwiFSE1HZm1l8alBxYaJq3JH04iv5fo/ftbJ57di5nPPSEtorTCAKAAgp1pHv7Aw2tYH27m0mtrxZS7SArm1oYl6u5g+QF63Ea/g8I896y2y93yev/17+vVWJ4/s9t1i++77ez7vXvPbm5u/hMAAP//oCH8jikNAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
    labels:
      zarf-ansible/receipts: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:receipts.json.gz: {}
        f:metadata:
          f:labels:
            f:zarf-ansible/receipts: {}
          f:ownerReferences:
            k:{"uid":"cedb23e9-8f4e-477b-90f1-860083de4129"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:41Z"
    name: zarf-ansible.shop
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-shop
      uid: cedb23e9-8f4e-477b-90f1-860083de4129
  type: Opaque
- apiVersion: v1
  data:
    data: eyJjbGlWZXJzaW9uIjoidjAuODQuMCIsImRhdGEiOnsiYnVpbGQiOnsiYXJjaGl0ZWN0dXJlIjoiYW1kNjQiLCJtaWdyYXRpb25zIjpbInNjcmlwdHMtdG8tYWN0aW9ucyIsInBsdXJhbGl6ZS1zZXQtdmFyaWFibGUiXSwicHJvdmVuYW5jZUZpbGVzIjpbImNoZWNrc3Vtcy50eHQiXSwicmVnaXN0cnlPdmVycmlkZXMiOnsicmVnaXN0cnkudGVzdCI6IjEyNy4wLjAuMTo0MTUyNyJ9LCJzaWduZWQiOmZhbHNlLCJ0aW1lc3RhbXAiOiJGcmksIDAxIEphbiAyMDI3IDAyOjA4OjM1ICswMDAwIiwidmVyc2lvbiI6InYwLjg0LjAifSwiY29tcG9uZW50cyI6W3siYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX0sIm9uUmVtb3ZlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19fSwiaW1wb3J0Ijp7fSwibWFuaWZlc3RzIjpbeyJmaWxlcyI6WyJzZXR0aW5ncy0wLnlhbWwiXSwibmFtZSI6InNldHRpbmdzIiwibmFtZXNwYWNlIjoic2hvcCJ9XSwibmFtZSI6InNldHRpbmdzIiwib25seSI6eyJjbHVzdGVyIjp7fX0sInJlcXVpcmVkIjp0cnVlLCJzY3JpcHRzIjp7fX0seyJhY3Rpb25zIjp7Im9uQ3JlYXRlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19LCJvbkRlcGxveSI6eyJhZnRlciI6W3siY21kIjoiZWNobyBcIiRaQVJGX1ZBUl9NRVNTQUdFXCIgXHUwMDNlXHUwMDNlIGFjdGlvbnMubG9nIn1dLCJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25SZW1vdmUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX19LCJjaGFydHMiOlt7ImxvY2FsUGF0aCI6ImNoYXJ0IiwibmFtZSI6InNpdGUiLCJuYW1lc3BhY2UiOiJzaG9wIiwidmFsdWVzIjpbeyJzb3VyY2VQYXRoIjoiLnNpdGUiLCJ0YXJnZXRQYXRoIjoiLnNpdGUifV0sInZlcnNpb24iOiIxLjAuMCJ9XSwiaW1wb3J0Ijp7fSwibmFtZSI6InNpdGUiLCJvbmx5Ijp7ImNsdXN0ZXIiOnt9fSwicmVxdWlyZWQiOnRydWUsInNjcmlwdHMiOnt9fSx7ImFjdGlvbnMiOnsib25DcmVhdGUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX0sIm9uRGVwbG95Ijp7ImFmdGVyIjpbeyJjbWQiOiIuL3phcmYgdG9vbHMga3ViZWN0bCBjcmVhdGUgY29uZmlnbWFwIFwibGV2ZWwtJFpBUkZfVkFSX0xFVkVMXCIgLS1uYW1lc3BhY2U9c2hvcCAtLWRyeS1ydW49c2VydmVyIn1dLCJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25SZW1vdmUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX19LCJpbXBvcnQiOnt9LCJuYW1lIjoiYW5ub3VuY2UiLCJvbmx5Ijp7ImNsdXN0ZXIiOnt9fSwicmVxdWlyZWQiOnRydWUsInNjcmlwdHMiOnt9fV0sImNvbnN0YW50cyI6W3sibmFtZSI6IlJFR0lPTiIsInZhbHVlIjoibm9ydGgifV0sImtpbmQiOiJaYXJmUGFja2FnZUNvbmZpZyIsIm1ldGFkYXRhIjp7ImFnZ3JlZ2F0ZUNoZWNrc3VtIjoiMmVlMTJjY2QwZDFhMzAwMzc2NGMyYzdjYmNlZTQzNzYwNTA2NDMzZTRiNDU3OGQ5ZjZhZWYxMTQ1MGUwMGVlNCIsImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwibmFtZSI6InNob3AiLCJ2ZXJzaW9uIjoiMS4wLjAifSwidmFsdWVzIjp7ImZpbGVzIjpbInZhbHVlcy55YW1sIl19LCJ2YXJpYWJsZXMiOlt7ImRlZmF1bHQiOiJoZWxsbyIsIm5hbWUiOiJNRVNTQUdFIn0seyJkZWZhdWx0IjoiaW5mbyIsIm5hbWUiOiJMRVZFTCJ9LHsibmFtZSI6IlBBU1NXT1JEIiwic2Vuc2l0aXZlIjp0cnVlfV19LCJkZXBsb3llZENvbXBvbmVudHMiOlt7Imluc3RhbGxlZENoYXJ0cyI6W3siY2hhcnROYW1lIjoiemFyZi0wZGViOTdkYmZhY2FhNzM1MDM1MWUwMzFlY2EzNjQ4ZDUyMDIxYTA3IiwibmFtZXNwYWNlIjoic2hvcCIsInN0YXR1cyI6IlN1Y2NlZWRlZCJ9XSwibmFtZSI6InNldHRpbmdzIiwib2JzZXJ2ZWRHZW5lcmF0aW9uIjoxLCJzdGF0dXMiOiJTdWNjZWVkZWQifSx7Imluc3RhbGxlZENoYXJ0cyI6W3siY2hhcnROYW1lIjoic2l0ZSIsIm5hbWVzcGFjZSI6InNob3AiLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sIm5hbWUiOiJzaXRlIiwib2JzZXJ2ZWRHZW5lcmF0aW9uIjoyLCJzdGF0dXMiOiJTdWNjZWVkZWQifSx7Imluc3RhbGxlZENoYXJ0cyI6bnVsbCwibmFtZSI6ImFubm91bmNlIiwib2JzZXJ2ZWRHZW5lcmF0aW9uIjowLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sImRpZ2VzdCI6InNoYTI1NjplMjM4NzMxMjU2Yzg3YWY5MDY5MzQzY2QzNTNhNjRjYmY5MWVlMDFhMmVhYzY3Y2MyODYxNWJkNDAyMWEwZWZlIiwiZ2VuZXJhdGlvbiI6MSwibmFtZSI6InNob3AiLCJwYWNrYWdlQ29ubmVjdGl2aXR5IjoiYWlyZ2FwIn0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
    labels:
      app.kubernetes.io/managed-by: zarf
      package-deploy-info: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:data: {}
        f:metadata:
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:package-deploy-info: {}
        f:type: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:41Z"
    name: zarf-package-shop
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    state: eyJkaXN0cm8iOiAidW5rbm93biIsICJzdG9yYWdlQ2xhc3MiOiAibG9jYWwtcGF0aCIsICJpcEZhbWlseSI6ICJpcHY0IiwKICJyZWdpc3RyeUluZm8iOiB7ImFkZHJlc3MiOiAiMTI3LjAuMC4xOjMxOTk5IiwgInBvcnQiOiAzMTk5OSwgInJlZ2lzdHJ5TW9kZSI6ICJub2RlcG9ydCIsCiAgInNlY3JldCI6ICJiYXJlLXJlZ2lzdHJ5LXNlY3JldCIsCiAgICJwdXNoVXNlcm5hbWUiOiAiemFyZi1wdXNoIiwgInB1c2hQYXNzd29yZCI6ICJiYXJlLXJlZ2lzdHJ5LXB1c2giLAogICJwdWxsVXNlcm5hbWUiOiAiemFyZi1wdWxsIiwgInB1bGxQYXNzd29yZCI6ICJiYXJlLXJlZ2lzdHJ5LXB1bGwifSwKICJnaXRTZXJ2ZXIiOiB7ImFkZHJlc3MiOiAiaHR0cDovL3phcmYtZ2l0ZWEtaHR0cC56YXJmLnN2Yy5jbHVzdGVyLmxvY2FsOjMwMDAiLAogICAicHVzaFVzZXJuYW1lIjogInphcmYtZ2l0LXVzZXIiLCAicHVzaFBhc3N3b3JkIjogImJhcmUtZ2l0LXB1c2giLAogICJwdWxsVXNlcm5hbWUiOiAiemFyZi1naXQtcmVhZC11c2VyIiwgInB1bGxQYXNzd29yZCI6ICJiYXJlLWdpdC1wdWxsIn19Cg==
  kind: Secret
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Secret","metadata":{"annotations":{},"labels":{"app.kubernetes.io/managed-by":"zarf"},"name":"zarf-state","namespace":"zarf"},"stringData":{"state":"{\"distro\": \"unknown\", \"storageClass\": \"local-path\", \"ipFamily\": \"ipv4\",\n \"registryInfo\": {\"address\": \"127.0.0.1:31999\", \"port\": 31999, \"registryMode\": \"nodeport\",\n  \"secret\": \"bare-registry-secret\",\n   \"pushUsername\": \"zarf-push\", \"pushPassword\": \"bare-registry-push\",\n  \"pullUsername\": \"zarf-pull\", \"pullPassword\": \"bare-registry-pull\"},\n \"gitServer\": {\"address\": \"http://zarf-gitea-http.zarf.svc.cluster.local:3000\",\n   \"pushUsername\": \"zarf-git-user\", \"pushPassword\": \"bare-git-push\",\n  \"pullUsername\": \"zarf-git-read-user\", \"pullPassword\": \"bare-git-pull\"}}\n"}}
    creationTimestamp: "2027-01-01T02:08:34Z"
    labels:
      app.kubernetes.io/managed-by: zarf
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:state: {}
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
        f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2027-01-01T02:08:34Z"
    name: zarf-state
    namespace: zarf
  type: Opaque
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
    labels:
      app.kubernetes.io/managed-by: zarf
      kubernetes.io/metadata.name: shop
      zarf.dev/agent: mutate
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:app.kubernetes.io/managed-by: {}
            f:kubernetes.io/metadata.name: {}
            f:zarf.dev/agent: {}
      manager: zarf
      operation: Update
      time: "2027-01-01T02:08:38Z"
    name: shop
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    password: cmVsZWFzZWQtUGE1NXdvcmQ=
    registry: YmFyZS1yZWdpc3RyeS1wdWxs
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-0deb97dbfacaa7350351e031eca3648d52021a07
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
        f:stringData:
          f:password: {}
          f:registry: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: login
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    password: YmFyZS1naXQtcHVsbA==
    username: emFyZi1naXQtcmVhZC11c2Vy
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      app.kubernetes.io/managed-by: zarf
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            f:app.kubernetes.io/managed-by: {}
        f:stringData:
          f:password: {}
          f:username: {}
        f:type: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: private-git-server
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    .dockerconfigjson: eyJhdXRocyI6eyIxMjcuMC4wLjE6MzE5OTkiOnsiYXV0aCI6ImVtRnlaaTF3ZFd4c09tSmhjbVV0Y21WbmFYTjBjbmt0Y0hWc2JBPT0ifX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      app.kubernetes.io/managed-by: zarf
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:.dockerconfigjson: {}
        f:metadata:
          f:labels:
            f:app.kubernetes.io/managed-by: {}
        f:type: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: private-registry
    namespace: shop
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzhSVlVYUGFPQkQrSzU2OWg3NFlrRzFzd0RQM1VHZ2hORFFNYllMQmRTY2oyOEoya1NXTkxUdVFEUC85UmlLaHlWeXZOL2QwTXp6Z2xmWmI3YmZmN2o0Qnd5VUJIK3BDRWpDaFlEc08vaFBzaXFxVzl5a1JsQjlKQ2o3WXlCNTBrTlZCMWkyeWZUVDArNmhyZTU3dDJlN1FEY0VFaXYralEwcnFwQ3FFTERnREgrYXNscGhTSStHbG9FUy9wWlpZTmpYNGNFRTltWkRrdUpMcWhTV1JPTVVTcS85dmMyaEpWWjlCclM3cUlqQUJpMko5TWJhMndxRTgyWVBQR2twTmtLUVVGRXRTZy8vdEFuWXg5aFJzOTRoTHFoNnRJOEoyTXhicmNuMU1iTnJHUDNpVy92aDRqVzNhaEI5NHRySkhUVmhTZGh0TUh5YWxSZFBaZEwvZGZNbVhHYy9tTXplUGd6dHZmblVqMHRuZGRUaWJvdTB0djU1UHhvOTQ4NFV1aS9HQUhNY29SdUl4dHZ2WmdvWjVmTFdteWRIVjUvT3JoeXpack50MGRwZnROa2o3YllNRGV2WTdiZ04zdndvT0QzZzJYYVlCeXBhVDhYQitOYlZpUi9sYW8wbUI1R0lsOG1SR2czRHo2UkVIbzJaWmpPM1BLMUhod04wdmkvR0gySFpMSEtRMzI4Mzc2emhZbzIzd0pVOW5INzFKOFQ2THk2a01iM2tXQjVRbDVSUXBmMlhmQm00VE8rb2ViV1AyV2QrZFQ4WThEQTV5d1c3NHdzN2IySzY5K2RXNFRaeVZ4SUg3bU02bWRUdzVQTVRPRFZwczFnK2g4eWtQMzNKeUREZWhlT0dZT0hXMm9KOW9QRnZuaVgzWDNKVnJHMjl1aE9KcE54a2YwbUNFd3EvajBXN0Yvd1FUU3A3S1FsZnliMHAwM0JCTzMwMW9NVzFVMGM4cXFKT2NsUGp0MTA4UWhEU0NCa0crL2lrUjd3cjZFK0hmUXBxUWNMWXJNaVZaclZYL0NSSk9lVk9CRHhWSmxlWUpsalg0dGdrU1oxckJEb0xUeVlRU3MySkhhZ2srZERxZGlQMWhmT1ZObFJEZlVFaTlYNmoxOVoyZUxFV1AyTVRwMnlOM2dQcG8ySHZFMWE2RFdWM0VsSFNxaG5Vc2ErajB2V0hmT3g4NW5qMXkzRkhmNjJ0bmJiTXQxTGU4b1RNYzluUWZQc2Y1MlY2KzBWb1JVMDNpUjh3d2FreWxiNFNIZE9ueGc2Y3RoU1MrOGU0cGVrNDhBajlTcVVkZ1J1ZmtJNVY5cE5MWFo0cUFDRTd2SXJZdldPb2JFODNnWnl3aTlqSUJkQ2lLWTBKci9kY3cxR083S1dsN0FpZDduQ21TY2k3VW1XcnVNMlVSaXhpWWtITytmOVAzWlpGVldBOGxFMVJJOE9FU0Uwd1FXT2JQbzZiMzZ4SHhxbEwvVndGK1Q5V1pnMHVleW9RWjQxSi92VkNZRTFwMjY3eW4rUEVOd1d2WktjNGoydFFmamNncW5KSlh4YTVJVzV5ZkVJRVZBWmhBV3NLVW1yL0JhMzlGNGlzRStQNjhPNnFHNmNhUXVKSWt2Y2Z5SDVhSU43QWNHemw5MVg0djIrSzMxd2Q5WnpCMFBYVmY1TGhXUmY3YUpBa2g2WG1scEVSQjNBdE9pNlRRU3dCaXN1TVY2YWprTzBsRnpucjRybWZHeXg2eFRLMllXdUJFNzU2Y0M3MXBCRDNlbDBUbVhDbW5yakdjL2dvQUFQLy9oOXp4ZEdRSEFBQT0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:40Z"
    labels:
      modifiedAt: "1798769320"
      name: site
      owner: helm
      status: deployed
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: Helm
      operation: Update
      time: "2027-01-01T02:08:40Z"
    name: sh.helm.release.v1.site.v1
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4Vlg0K2p0aGY5S3NpLzE1RFlCZ0pZK2oxMHNqT1pSRHRNZC80a0pFMjFNcllUbU5nR1laTi9xL251RldTVFRoKzZVdFdxVDVWNE1MNzJ1VDczbm1OL0E1b3FBUWc0MFhydFFpNnlPT1RabWpKS1F5K0FYb0FFOUpCZzFCdjZFUTh3eElqQ0VQUkFvZGNsSU4vQXVxaU4vY3BGSmN1ajRJQUFESEhvUXVSQzlBSXhnUkh4b240VVk0aHhISGxMMEFPUy9zVU5YQmhXRjVVdFNnMEltR2hqcVpRT0sxVWxoUldnQjR5bHRqR0FnQ3ZxZXcrd25OYTJQYUVTbG5KcWFUditUcmFtZTlma1plVWFZVzJoTitZNkFEMndFN1U1cDRKOTFFZGhISVhEMkVNUjZBRmFGYk5yZElmYk5MSmtXMEIwSTJVUFdLRXFTYTB3Z1B4eXpUV3dxaG9JTER3ZngwRUlmUmdOdWxwVGJZcE1DcmR1dEl0UTVQbkR5QitlUTk0UXgxNFErME8vMjl6TnhSaWp5QStEY0tDb0x0YkNXRE80bmg3MmoxVEp0bFFkVHlBOFV5elNtMnFtWmtlRzVTNTdLemY4N1k1bHlsYVoraktjM0NhN1RDMnJKVVE1dXpzMDJYd0dGL09ubkk5dmgrblkzMHpHUVo3Tlg0ZVQrMFR5KzZjcVUveVVqb1B0SW4zS0grV2htWXh1N0RKTlRvczVsNC9GRFp0b0xyTnhzc3ZtcjV1bG51Nnk1NXNtODZhUTN1MkxEdTgrZ1l2MDZiejI3ZmFZSFAzOTU3ZWZtb2VYOHZUd3NnMGVuMjlNaHBNOEc2SDlJbjBxMDlHVVpRVzBuMmVINW9jODdoSzU4S2FTLzRqRCtMQmJZdG1rNCtERTc2Y3RsOXNQUFBhTE5EbHhIQitYbjhwTk9wb2VsL09EWEtTSlhJN1FsOFhMSytwaVZ4NVR1Y1N5eFFrNkxtcWFNL1ZxbVpwcG1pYVE2YTFsOXpPVG5kY1g2eFQrSDd6LzJnTTdLcHRXRm1lZEdKWUxSZi80cDBwdWkwNHdFSFptNlB3QVNmZTFMbGdYOG9MdzNnTVhFUUFDWE5kZDZmODV6MlZUTTBHY1A5ZjJ2NmZFaitmNWg3TDZPQXFoSDBMa0R6cG5mOC96dXlPSnMwTXJ2UzAwSjg2ellMV3dLMzJ4UGxscHg1RTBFOUowUThkcE1mdGM3QVlWWlZ1NkVjUnBhOWJHV3RzU1I1YWJRcSswc1hXaE41OHVFQlUxWmwvV25EaTFrSUlhd2QyZmFSQzBVMjI0RnB2QzJQcEluSXpXd3IzOHVsVWo1VXIvMTZjUGZicDJSUWxqdXZydmhXU2xFczY2THBXank5cm1iYmk5MmdWeEVBNzdzQS83aUhnb2ptTkhsb3hLdDZMdG9uUExSNlZlRjVzSFd2MmRybC9LczlJci9mRWxRTDN1TmpjVlphMUQyMDNkYTFESjQxY2xiRjYyNzVneEZMei9GZ0FBLy85ckpvQ0NVQWNBQUE9PQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      modifiedAt: "1798769319"
      name: zarf-0deb97dbfacaa7350351e031eca3648d52021a07
      owner: helm
      status: deployed
      version: "1"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:release: {}
        f:metadata:
          f:labels:
            .: {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: Helm
      operation: Update
      time: "2027-01-01T02:08:39Z"
    name: sh.helm.release.v1.zarf-0deb97dbfacaa7350351e031eca3648d52021a07.v1
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    revision: "1"
  kind: ConfigMap
  metadata:
    annotations:
      helm.sh/hook: post-install,post-upgrade
    creationTimestamp: "2027-01-01T02:08:40Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:revision: {}
        f:metadata:
          f:annotations:
            f:helm.sh/hook: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:40Z"
    name: migration
    namespace: shop
- apiVersion: v1
  data:
    message: welcome from north
    state: 127.0.0.1:31999 local-path
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-0deb97dbfacaa7350351e031eca3648d52021a07
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:message: {}
          f:state: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: settings
    namespace: shop
- apiVersion: v1
  data:
    salt: ZxdO6ox6
    site: '{"colour":"red","seats":2,"tag":"1.30"}'
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: site
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2027-01-01T02:08:40Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:salt: {}
          f:site: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T02:08:40Z"
    name: site
    namespace: shop
kind: List
metadata:
  resourceVersion: ""
