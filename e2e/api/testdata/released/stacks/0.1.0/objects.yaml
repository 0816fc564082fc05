apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Namespace","metadata":{"annotations":{},"labels":{"app.kubernetes.io/managed-by":"zarf"},"name":"zarf"}}
    creationTimestamp: "2027-01-01T01:18:32Z"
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
      time: "2027-01-01T01:18:32Z"
    name: zarf
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    history.json.gz: H4sIAAAAAAAA/6xW4W/cNvL9Vxbz9SevSYoSRX1zXTftL5e4V/vauwRGMSSHu4K10h5JLc4x9n8/UMo6dpMc0KDfFtzhcN7Me2/0CH4MO0zQ8gL2aO9xQ9CCM1AADSl0FKF9/wjDtDMU5qjU7XKIYEKdMX7G+C3jLdcta95BAWhTNw45Be378QEKOFCIyxFfszWDAjpHQ+rSA7SgeUmCWcm9KZFrVTMmreJcaWV5KTlrJJm6ko0syWmvROkb5oVinBrWOA0FxHEKNld0nnb7cxIkuBRcC93o81uK6eImob2/3WK6+IV6wkiX43CgsCH3U7x+fTG4VyPF79DeS1YpoWsm+Tlj4tyZdcKw/hATFDBOyY4z8DhZS+TIQQF23O3HgYaUu5S7dldAoEOXAUdoH8GZ8w8Y/Blp9EzrmiRSrQUray9kJQVzNVOopCYhSdcELT8WYLc4bMj93g37Kacepr4vYD92Q8pJA9kxuPxrwN3TuFy3oZhygVsUVd0yZqVQtaslCcW59lZ4S14hmarUipNzhimqJBdSCmTeaOWZYNaQNJ5sTokJ8zP33eCghXcY/M8LRy7HwXcbKGBHCU9hz6v5fOoY7LZLZNMUchTuXC3z8WYTaIOJLrdk7+O0gxYY+sZ5zphppCdeuUpY3VglhVKCPJYM60bW3hJVKIk3aLzxTsq68kqjg2MBZur6uUdfeTfTOCbc7aGFH0JXrBhf/T8Oq8zrVWZ01XK1+j/GGHsB58DWjZwB7bpNwLRM+j1EG7p9imdpPFs0EKGAfT8F7LsPdBYpnR0wdGh6Wliy6WIKD9cHCqFzFJfBLofrtEySC5Wbt+atFJLrDCt2m4EctB77SAXsw3igAQdLP3T9rFWwH/sY1+k/Ce6Of2DpyzEF+vfUhZwwhYkKGIf+IVdi+ymmLPjH47GAbrcfQ6besYAdDp2n+IVc+Xfco3068KeSnDlj6wfc9Rn5MP6GXVoePN4Vp8Yt2U+tax9hHC4DYaJZRuRx6ucgiFvq+7mwY673+8VnvhpUAPoZyftHsLtMY7LbceXMOh4yxyOlXz/O5QWk77/7/cfrm1s43h3v5od+od14+F/VHDOaw5dyvbm6ubl4dZUVtVyFFvK9EY7FU9Dfrl/99PZFyDRESs9Dbm6vfn4RkXsIy7P9NHMoA7Z99+sX+LqhgRbCzj6+GDS5y6+zoxtiwr4nd7nF8Oz/F1O2+b+3y60/53UFxIRpihnZk6nOlPj8uIDRRAoHcq+ew8jR+ydLGsim7rBsFuzCBvdZMoEsfWRYrrh9/IsX0OdWtxj0J1VFnKd1+6Z6fX312xv1j+rd23/9/fr1zUX5zx8v1PXV3OvF6x/BLkDydTBcGyO1q2tRU+MkU6I2TGtblWVVl3zZTPsprU58bUFro1VlWKVtJYmEIOYb741E4YWuHXzaUavRr/78igKGTHPlZMlM7Z2WFVdGcl77qtauZPmFEyGBSWd52dS1kiXzvvGsbDxnXjWNM+QQPmlmtUighcYoYV1tS2QNlsI4VQqHZal51TDF/fM7J221wMpKe+W8qktpjBR11UjLrEZE7Ywxz2/NSmpBNVJaIRhrKkWllVQbNEaWSvqyckot9Jk/Gr5xnYO0RiDWmonKlcpKLqrGSE3a+0p431RlKVUpGmmqWgvpbe2tJI9VyRrlGeYSnjT3jUUsnyazYX5Ck/3wJP2vWvjwbbo+8Ws2mi3G7V/RiD+ujuPx7vjfAAAA//8nV95ZwAoAAA==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:09Z"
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
            k:{"uid":"d4372f36-a726-4910-82a9-632cd0be47bf"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T01:19:14Z"
    name: zarf-ansible-history.db
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-db
      uid: d4372f36-a726-4910-82a9-632cd0be47bf
  type: Opaque
- apiVersion: v1
  data:
    history.json.gz: H4sIAAAAAAAA/+xWb28UOfL+KpHf/joTl/+730EWsuwCQST7WxGETmW7PGnR0z3X7RkdRPPdTz1NICSB03LR3Wm176Y95XL9eeqp54rlflhhYTVUbI3xPS6J1Wy87NesYtSVoaGR1W+vWLdZBRpYLSpWmtVkJLiwhxwOOZxzqMHXkl+wimEsTd+xmiVat/0HVrEtDeN8BAtYcFaxJlFXmvKB1cxHkGST8F5ED1woHawFVBI8og3GGVRkU3BeSZm4IgEauAzWuhy4D6xiY78Z4hTRUVmtj0iQACXAC+/80TmN5dFZwfj+/BLLo9fUEo503HdbGpaUno2nvz7q0klP42OM7xXXVnjDFRxxLo6mMhzuY14UHBYfx8Iq1m9K7PcFGDcxEiVKrGKxX637jroyVWuu37uKDbRtptRHVl/tD48+4pAPhUogITiZMOtkHIGDgBHQGh/RGaO5FBYVq8WuYvESuyWlvzXdejO57zZtW7F133RlcjtQ7Ic0/epwdaN5qVnSWPbfKLSprUIMgmujBChJwkTlrUQlZZCRvNBCU05gs46OW0wSvRJZWQEhKvR+cokFp4feN11iNbvAIb+aMXPcd7lZsoqtqOC12dfx3EUBDvGyKRTLZpjscJWMmo6Xy4GWWOj4kuL7cbNiNXPRRKGyDKSccyqSTsSlEjkmbhDQWVDZJ6e4ljxHG0IE7m0MygbKMrJdxcKmafd1+sa7E6zHgqs1q9nToakOOBz8gt3BhPODCeG6FuLg/zjn/Kt0tnzh1D6hVbMcsMz9fsvGODTrMh6W/nCeiZFVbN1uBmybj3Q4Ujnc4tBgaGnGyrIZy/DhdEvD0CQa5+bOh4sy9xKEXfAFX0AtpQU5pTU2y44SqzO2I1VsPfRb6rCL9LRp97PL4qc6jovyj8Le7W6h9XajBvr7phkml2XYUMX6rv0wxRLbzVgmCrja7SrWrNb9MAFwV7EVdk2m8V5v09e4xnjjKF8Htp8vvviAq3aqQNf/jk2Zn929q64LOL9xXcL6ivXd8UBYaPqdKOOmLZ8GjNp2H95uivqnmX++b/SaVv32e552UyTXffoqwRdPzs4enTyZ5mK+ymo23evZrvps9Pz05NnLr0w23UjlpsnZ+ZNXX1lM+bP52Xazx8EUa2yb/78Hc0vqaAbdnptn0qV0/L0ON91YsG0pHV/icMPiVp/i9O/L+eYf462KjQXLZpyy+0yS+5bePa5YH0YatpRObqYyWa8/k0tHsTTbeWNgMyxxPUF/oEifEDLHXF898Gq5S1oz3X6ZjhH3PVNnv5388upYPj97ZZ4/fn3x8+nZmxenj5+d6n29Z+a+YnFOZbrOnHAiQ8Ck0XC00fGQ0XkJOXgVvWVfAMAgeAhkc5Qyg1feQYJA3EurIpB17AtGD2bI1YzQaMwiWI2JB9A2GzApafBae8h08841lmvmVEiBBy690xBEdElrL31WUiRwUdy8tUduzWiiXuGjVi4mLklJtOhIRoNgIaS5VfvF+8OLkIGOPqioBEfllOGcklaAIMDm7LxKNgcRhNLCOsxkvRDRcpcN1+RloCmIzxj/4TCuV/uePb7k9PbqC6V+l/q6H5umax2xH/FLHC8foiC3CXe356RPMg++LfNA/2uZx2/LPGdCCDYLxSVpq4I1MitIVttgfHQotYKgEueGMldGJSNiJJ9t1jIFcP8Bmcf/ezIPHk7mZaCAGnJWKqjspJfGTpovcZJR+wCWJCTHLZhgkvQ5gvQehNOeTMr5IWUe/6MyzwYdORJmlbQFo2I0JnPQUoL2qF0i9DF6ogheKe2EtARBeJLJCS/8A8k88P87Ms9qrv+SeX/JvBvaCP48Mg8eQOY9wGq5S1rfkHk/v7lQvz09t49f/35xfqIfmTenT1+8/PXs4qdvyjzyGq032nhrYvRSO7Da6hgNl1oHcVPmZY5A0ocEGTSPUTiIWkkpgpIy2nSfzAMN0jggbrW0KqDOViihI3lAr0O8X+ZpzW0KIYgcbEgYHHDgZLnTMgTJ/T0yz0FwYBORiaS81XxSfBiktDq4ZOlBZF6QISZjJYhkQRoNhnMTSDoTAIIGkGBTwiAS5xKCsD7zHJIUSk4OzZ9E5sFnmfdvF+SuzHu3+2cAAAD//4kBrpH3EwAA
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:15Z"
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
            k:{"uid":"705f04d7-4c99-459f-bcab-a6732e96a714"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T01:19:35Z"
    name: zarf-ansible-history.shop
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-shop
      uid: 705f04d7-4c99-459f-bcab-a6732e96a714
  type: Opaque
- apiVersion: v1
  data:
    outputs.json: eyJmb3JtYXQiOjEsIm91dHB1dHMiOnsiZGIiOnsiREJfSE9TVCI6eyJ2YWx1ZSI6ImRiLnN2YyJ9fX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:14Z"
    labels:
      zarf-ansible/outputs: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:outputs.json: {}
        f:metadata:
          f:labels:
            f:zarf-ansible/outputs: {}
          f:ownerReferences:
            k:{"uid":"d4372f36-a726-4910-82a9-632cd0be47bf"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T01:19:14Z"
    name: zarf-ansible-outputs.db
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-db
      uid: d4372f36-a726-4910-82a9-632cd0be47bf
  type: Opaque
- apiVersion: v1
  data:
    stack.json: eyJmb3JtYXQiOjEsIm5hbWUiOiJwbGF0Zm9ybSIsIm1lbWJlcnMiOlt7InBhY2thZ2UiOiJkYiIsImxpc3RlZCI6dHJ1ZSwib3duZWQiOnRydWUsInN0YW1wIjoiZDQzNzJmMzYtYTcyNi00OTEwLTgyYTktNjMyY2QwYmU0N2JmL3NoYTI1NjowMGM0Mjc2ZDY0ZTI3MTE5ZmMyZmNlZjdhZWI1Mzk3MWVkZGIwN2U1NDEyNDQyYTBmYjk3ZjAyMGNiZTRiZmVjIn0seyJwYWNrYWdlIjoic2hvcCIsImxpc3RlZCI6dHJ1ZSwib3duZWQiOnRydWUsInN0YW1wIjoiNzA1ZjA0ZDctNGM5OS00NTlmLWJjYWItYTY3MzJlOTZhNzE0L3NoYTI1Njo3NGFhYjIwNTY0MjE0M2UyNmM0OTczYTQzM2IzY2U5MjUyNWVmZDE3ZjVjODA3YWQzYTk0MmY0NzIxYmM0YTk5IiwibmVlZHMiOlt7InBhY2thZ2UiOiJkYiJ9XX1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:08Z"
    labels:
      zarf-ansible/stack: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:stack.json: {}
        f:metadata:
          f:labels:
            .: {}
            f:zarf-ansible/stack: {}
        f:type: {}
      manager: zarf-ansible
      operation: Update
      time: "2027-01-01T01:19:36Z"
    name: zarf-ansible-stack.platform-d294fcce0cc8
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/5ySX49bNRDF3/kUKz+HMh6PPZ77tqhRi8o2oCzinxDy2DMlIk2i5GYlWOW7o9si1Ff6Psfnd47Pc/Dj+X2bwxRX4dT6n+2dhSkMDatwtn48j5e7d3aZwxQufzTMZQLohFxGIUOOUbyjd3NupjkJRxtDgS1TRCJs4CrsgNDVSN36x4dtd5ovYXpenKbnsBt2mHfzX2EKEpMhdIquqUXhAkCdY2ThHhNFqGRaMlVKNsQZk1dwZIhWoQ4Jq/Bk58vueAhTiC/gBfwXxUaY5vPVVuHS9kukx4f8ZrP+8YF/yL+8/fn7zZvtffrp9T1v1mEVdofT9SNjPx4O1udFHjSKKskoBYvVQcBYFER6TimXFMMqHK/z6Trfvfz699eb7eMSSVQ4K2TpmcwQDby6KzV0lDI+AD7tFua7o98N/ervdvYvTZqDSDFqVgQhFUfKhDAKcGMSQzIpy39BA4k8KIEWH0I5slKMxXORkWBxeGr7q12WWxo9ploKUwL36pCqR3CudaiN9uH2vGu6t7tvN6++eRumUJWxj9JTg9oS6uCEo6UkMVfg6J9qHtbb7f2r9eKUsjgP55JIlbDkSh26tNZkqOqnqu3j+rswBa5EHRGgZrbUyYo2VUpMnvJgDrelq721i/07n//dFXXF1ooA5pG4U8RclcTEPaN7zSkRJ6ykuQiS9+KdzFtOUNmhLQiH9t4up9Y/F+LXZfe/3W632xf/BAAA///hqKrwggMAAA==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:09Z"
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
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T01:19:14Z"
    name: zarf-ansible.db
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/5ySwW5TOxCG9/cprrzO7fXYY4/n7ChUpaglFYEFIBYz9rhEpEmUc4oEVd4dnUaqumZr+ff3ze95dH13uJfJDbBwe6k/5M7c4Mbvu71buIPV3aG9Wd/ZOD2dSkh5IBTR4FPGABgt5IpMUTBGjdU4pJCsN6CeavEkLQpj6EgBtKIwnx629X4a3fB4Yg2Pbt1sO62nX25wXCEatcAcKoMPmJQIBCOwCGkuWdCoaWGMsXm0AAl8VKLS1bO6hftph3G927rBwRmc+edhrLlhOjzYwo2ymYfC1afLd7ev4/XqNl+ff/jydrn6fLM8v1omt3Dr7f7hZFl3263VaY67EkrooNKSZC9Ui9cuhSN0ZaxMM142DzbOdGVQo15j7MDIBRqoeY6EFYzK093DWnRj/14vL6/eu8GZ5CQ9KCVpXiFRz5BbS8ApMXR7mbm5WK1eXV7MVqhNvfrIJYGGWlpKHLljDA1KDS9Tq48XtzMIO7fANWGpzUfDKCTFYs0CBNrcca5tYzLa81f9/1sO/b+ADSJoiU16arkYFFCpIJS5Ssk5+RhIcG4gVVasGLxgwey9tYQgEIB6L4yNugYNmAIV6UYcQiVfevbJOKrNElu5t3Ev9e81vp727NvxeDz+8ycAAP//6E9ygfYCAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:15Z"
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
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T01:19:35Z"
    name: zarf-ansible.shop
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    data: eyJuYW1lIjoiZGIiLCJkaWdlc3QiOiJzaGEyNTY6MDBjNDI3NmQ2NGUyNzExOWZjMmZjZWY3YWViNTM5NzFlZGRiMDdlNTQxMjQ0MmEwZmI5N2YwMjBjYmU0YmZlYyIsImRhdGEiOnsia2luZCI6IlphcmZQYWNrYWdlQ29uZmlnIiwibWV0YWRhdGEiOnsibmFtZSI6ImRiIiwidmVyc2lvbiI6IjEuMC4wIiwiYXJjaGl0ZWN0dXJlIjoiYW1kNjQiLCJhZ2dyZWdhdGVDaGVja3N1bSI6IjBhZjhkZjEwMGI4NGZlMTVkNTJjOThjNzQyNzcyZWZhMzBhNjg0NmZjZWU1YTRlMThhYmZiZmQ0NDY1Zjc5YWQifSwiYnVpbGQiOnsiYXJjaGl0ZWN0dXJlIjoiYW1kNjQiLCJ0aW1lc3RhbXAiOiJGcmksIDAxIEphbiAyMDI3IDAxOjE1OjE3ICswMDAwIiwidmVyc2lvbiI6InYwLjg0LjAiLCJtaWdyYXRpb25zIjpbInNjcmlwdHMtdG8tYWN0aW9ucyIsInBsdXJhbGl6ZS1zZXQtdmFyaWFibGUiXSwicmVnaXN0cnlPdmVycmlkZXMiOnsicmVnaXN0cnkudGVzdCI6IjEyNy4wLjAuMTo0MjQxOSJ9LCJzaWduZWQiOmZhbHNlLCJwcm92ZW5hbmNlRmlsZXMiOlsiY2hlY2tzdW1zLnR4dCJdfSwiY29tcG9uZW50cyI6W3sibmFtZSI6ImRiIiwicmVxdWlyZWQiOnRydWUsIm9ubHkiOnsiY2x1c3RlciI6e319LCJpbXBvcnQiOnt9LCJtYW5pZmVzdHMiOlt7Im5hbWUiOiJkYiIsIm5hbWVzcGFjZSI6ImRiIiwiZmlsZXMiOlsiZGItMC55YW1sIl0sIm5vV2FpdCI6dHJ1ZX1dLCJzY3JpcHRzIjp7fSwiYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fSwiYWZ0ZXIiOlt7ImNtZCI6ImVjaG8gZGIuc3ZjIiwic2V0VmFyaWFibGVzIjpbeyJuYW1lIjoiREJfSE9TVCJ9XX1dfSwib25SZW1vdmUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX19fV0sInZhcmlhYmxlcyI6W3sibmFtZSI6Ik1FU1NBR0UiLCJkZWZhdWx0IjoiaGVsbG8ifSx7Im5hbWUiOiJMT0dJTiIsImRlZmF1bHQiOiJ1bnNldCJ9LHsibmFtZSI6IlNURVAiLCJkZWZhdWx0IjoidHJ1ZSJ9XSwidmFsdWVzIjp7fX0sImNsaVZlcnNpb24iOiJ2MC44NC4wIiwiZ2VuZXJhdGlvbiI6MSwiZGVwbG95ZWRDb21wb25lbnRzIjpbeyJuYW1lIjoiZGIiLCJpbnN0YWxsZWRDaGFydHMiOlt7Im5hbWVzcGFjZSI6ImRiIiwiY2hhcnROYW1lIjoiemFyZi1lOWFmMDk5NmU0YWU2OTIwMzZmMjQ1NDIwZDYwN2E3NDllMjRlOTZlIiwic3RhdHVzIjoiU3VjY2VlZGVkIn1dLCJzdGF0dXMiOiJTdWNjZWVkZWQiLCJvYnNlcnZlZEdlbmVyYXRpb24iOjF9XSwicGFja2FnZUNvbm5lY3Rpdml0eSI6ImFpcmdhcCJ9
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:11Z"
    labels:
      app.kubernetes.io/managed-by: zarf
      package-deploy-info: db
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
      time: "2027-01-01T01:19:13Z"
    name: zarf-package-db
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    data: eyJuYW1lIjoic2hvcCIsImRpZ2VzdCI6InNoYTI1Njo3NGFhYjIwNTY0MjE0M2UyNmM0OTczYTQzM2IzY2U5MjUyNWVmZDE3ZjVjODA3YWQzYTk0MmY0NzIxYmM0YTk5IiwiZGF0YSI6eyJraW5kIjoiWmFyZlBhY2thZ2VDb25maWciLCJtZXRhZGF0YSI6eyJuYW1lIjoic2hvcCIsInZlcnNpb24iOiIxLjEuMCIsImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwiYWdncmVnYXRlQ2hlY2tzdW0iOiI4YzZjMjRmM2JlNDg4ODRjZTVkZTAzNDJmY2QwNmExYTg3MTRmOWQ4NDA1MzBmYzdiYmMxMDk3Y2I0N2JlZjNjIn0sImJ1aWxkIjp7ImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwidGltZXN0YW1wIjoiRnJpLCAwMSBKYW4gMjAyNyAwMToxNToyMiArMDAwMCIsInZlcnNpb24iOiJ2MC44NC4wIiwibWlncmF0aW9ucyI6WyJzY3JpcHRzLXRvLWFjdGlvbnMiLCJwbHVyYWxpemUtc2V0LXZhcmlhYmxlIl0sInJlZ2lzdHJ5T3ZlcnJpZGVzIjp7InJlZ2lzdHJ5LnRlc3QiOiIxMjcuMC4wLjE6MzM3MTMifSwic2lnbmVkIjpmYWxzZSwicHJvdmVuYW5jZUZpbGVzIjpbImNoZWNrc3Vtcy50eHQiXX0sImNvbXBvbmVudHMiOlt7Im5hbWUiOiJzaG9wIiwicmVxdWlyZWQiOnRydWUsIm9ubHkiOnsiY2x1c3RlciI6e319LCJpbXBvcnQiOnt9LCJtYW5pZmVzdHMiOlt7Im5hbWUiOiJzaG9wIiwibmFtZXNwYWNlIjoic2hvcCIsImZpbGVzIjpbInNob3AtMC55YW1sIl0sIm5vV2FpdCI6dHJ1ZX1dLCJzY3JpcHRzIjp7fSwiYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX0sIm9uUmVtb3ZlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19fX1dLCJ2YXJpYWJsZXMiOlt7Im5hbWUiOiJNRVNTQUdFIiwiZGVmYXVsdCI6ImhlbGxvIn0seyJuYW1lIjoiTE9HSU4iLCJkZWZhdWx0IjoidW5zZXQifSx7Im5hbWUiOiJTVEVQIiwiZGVmYXVsdCI6InRydWUifV0sInZhbHVlcyI6e319LCJjbGlWZXJzaW9uIjoidjAuODQuMCIsImdlbmVyYXRpb24iOjIsImRlcGxveWVkQ29tcG9uZW50cyI6W3sibmFtZSI6InNob3AiLCJpbnN0YWxsZWRDaGFydHMiOlt7Im5hbWVzcGFjZSI6InNob3AiLCJjaGFydE5hbWUiOiJ6YXJmLTI0ZDEzMWI4M2RhZjVkNjhlMTgxYmFjMWE3NjljYTg2NjUwMzI3YTQiLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sInN0YXR1cyI6IlN1Y2NlZWRlZCIsIm9ic2VydmVkR2VuZXJhdGlvbiI6Mn1dLCJwYWNrYWdlQ29ubmVjdGl2aXR5IjoiYWlyZ2FwIn0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:18Z"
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
      time: "2027-01-01T01:19:35Z"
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
    creationTimestamp: "2027-01-01T01:18:32Z"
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
      time: "2027-01-01T01:18:32Z"
    name: zarf-state
    namespace: zarf
  type: Opaque
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2027-01-01T01:19:11Z"
    labels:
      app.kubernetes.io/managed-by: zarf
      kubernetes.io/metadata.name: db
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
      time: "2027-01-01T01:19:11Z"
    name: db
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    password: YmFyZS1naXQtcHVsbA==
    username: emFyZi1naXQtcmVhZC11c2Vy
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:12Z"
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
      time: "2027-01-01T01:19:12Z"
    name: private-git-server
    namespace: db
  type: Opaque
- apiVersion: v1
  data:
    .dockerconfigjson: eyJhdXRocyI6eyIxMjcuMC4wLjE6MzE5OTkiOnsiYXV0aCI6ImVtRnlaaTF3ZFd4c09tSmhjbVV0Y21WbmFYTjBjbmt0Y0hWc2JBPT0ifX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:11Z"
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
      time: "2027-01-01T01:19:11Z"
    name: private-registry
    namespace: db
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzd4VFVXK2pPQkQrSzhqM0NvbHRDR0JMZmJoV2JhL1ZYYXZlblpJbW0xVmxZRWpjMkFaaHcyNWE1Yit2VE5wczkzR2wxVW84akQzTTkzbStiK1lWR2FFQmNmUWl1am9DSm1yTVdBcUpnSlJSSEtjMVRXWUp4VldLTTVFbERHZ0NMQVVVSW1ucUJ2RlhWTXZPdXFjS1d0WHNvVUljVVV5ekNKTUlrLzh4NFlSeFFpWlpUbkVhWjFtMlFpRlM0aWNMS3JCbEoxc25HNE00dWpIV0NhV0NzdEd0QXVmZllwMXd2VVVjblZBUElTcTNvblAraFJxY3FJUVRQbjVydGhOZm9xbzRmaWhFQTNUMkNJNG5aRUl5bG1kcEdpY01oVWkwY243S0R0UURxNmJjSVc1NnBVTGtRTGRLT0xDSWZ6cWhUNTF1cDBDQmtvUVNSbG5PcHFPNndsaFpLSWk2M2tSeE1rdmloT0VVSDNQeExFa3prdnQvZmZWNFJ4Z2xNWm5OYUQ3VndzZ2FyTFBUcW9qd1pDKzA4c0tNWFNHSXJWdytucmR6UGQrWFZBM0ZjN09wbnEvS1FydTIwQS9wemVYZFVPaFZ1OEprVzE1OTdZdkZIQzhYLzI2cjY4djA1aS9YTHhkRTNjdnozZEtRc3RDbmU3ZDZ2SHRaTGlwMUwvODA0bnB1aSt2Yy9IMXhic1RqU25tTzIzamVsM1NPYjJOU0Z2S1cxUTluWitqd09VU0RVTDJYNUtpUkxiZWd4WThuM1ZST2ptSmhQRm8vdW8vNStIblBhNm5lRVE0aGVtOGZjUlJGMGRyOEVmelg5RjBKUFBqbzVPL1IvU1A3cjJLTVoxa2M0eHpuK1hRYzJ6ZWk3OFBIZzRHc2pmZWJyMDBRYk9RQWhnZTlzZUQ4V1lPMVlnTTgySUpTemRyc3BLbDRjTkdZV203K0VlM2F2Ty9BV0sxRUFjcU9ZUkI0L2trRnc3UVY1VzdFcUFxZjhiTjhqTmZtNDRxUWNCeHoyNHJTMnpmdWoyaGJ0WC9TNExhTlgyaHJCVHA4Q3dBQS8vK2lPVGx2V1FRQUFBPT0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:13Z"
    labels:
      modifiedAt: "1798766353"
      name: zarf-e9af0996e4ae692036f245420d607a749e24e96e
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
      time: "2027-01-01T01:19:13Z"
    name: sh.helm.release.v1.zarf-e9af0996e4ae692036f245420d607a749e24e96e.v1
    namespace: db
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    given: unset
    message: hello
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-e9af0996e4ae692036f245420d607a749e24e96e
      meta.helm.sh/release-namespace: db
    creationTimestamp: "2027-01-01T01:19:13Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: db
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:given: {}
          f:message: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T01:19:13Z"
    name: db
    namespace: db
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2027-01-01T01:19:18Z"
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
      time: "2027-01-01T01:19:18Z"
    name: shop
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    password: YmFyZS1naXQtcHVsbA==
    username: emFyZi1naXQtcmVhZC11c2Vy
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:18Z"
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
      time: "2027-01-01T01:19:18Z"
    name: private-git-server
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    .dockerconfigjson: eyJhdXRocyI6eyIxMjcuMC4wLjE6MzE5OTkiOnsiYXV0aCI6ImVtRnlaaTF3ZFd4c09tSmhjbVV0Y21WbmFYTjBjbmt0Y0hWc2JBPT0ifX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:18Z"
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
      time: "2027-01-01T01:19:18Z"
    name: private-registry
    namespace: shop
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4VTNXN2pOaE45RllIZnJXeVRsQ1ZaQkw2TE9sMDdEcklKbXFheXJicFlVQ1JsY1UxU2hFZ3BUaFo1OTBMSzN4YTlLckRvVlFGQklFSE1uSmt6Wjg0M1lLZ1dnSUFuMmxZVFBPY29RdVVpNHJTS2ViSVFhSUZLeWhCTms0elJSWkxFTU1JcG5ZTVFTRk0xZ0h3RGxXeWQvOEtGVmMyajRJQUFESEU2Z1dnQzBUMUVCR1VFTGFaeG1pNGdoa2xhZ0JBbytnOER1SENzbGRiTHhnQUNOc1o1cWxUQUdtMlY4QUtFd0hucU93Y0ljSjBWclJOY2NQQWNBbGJUMWc4MWF1RXBwNTRPNTlkMlcvb3djWFZqUDM0Z0JMMW8zUXNJbktJcFNyTkZtaVJSSElNUVVDdno5OWNlRCtsVncwNkFtRTZwRUhpaHJhSmVPRUIrZjhlWWVXMW5BZ3VNNWhobE9GdGtzNUZsYXB3c2xaaTBuWmxFY1FMeFBJSm84ZktHSTRnUXp1STRHYU5mcHhLbGFDQUV6alExc2hMT3U5bFlONXcrVXEwR2lzYnVnSWljM08rV050ZjVJOE9xTDc4MlIvNTF4VXJ0YmFsL1NUYWZidnBTRjdhQXFHYXJjMWR1YzdqZjN0VjgvU25aWFBwdXYwWHFWaTZmNkRwN3FQSnpWNnhYY0gvZkhBVkdpa1UzZFlGL1N6WVgvTFNYOFJQWG44MzF4ZExRWGFFR25Lc283eGpPNFZXRVdDbWh2ODdQbmNDckI1b1hpcGtiVytKNXNybmNuNjh2bGkzZHhxZGJ1Znk1eExHbVczNnozLzNrTm11aytIcDEydS91Nmx1NVRFdTk4c1Y5Y3l5MmQ1YXZWVjhhNkRicjkxcGhzYXZoclZ4cXVydDY0cGNvMjYzbnN0ckIvNFBuUDBMUVU5VU53M2laam1PMTBQU3ZOOTF3TDhjeFFUaUtiOVFmSk9NM3FLNlM2aTNEY3dqZWlBY0VUQ2FUZy9sZjhHdlR0VXlRNE85SytyZm0vbjBWUHdwem5rVVl3WGcrbjQzYjg0cnpvWDRTOU9oZ0JybVJnd21Dbyt5RklVRm5uUEREWFF2bjZGR1FnSmRUMTdPRE9VbkRTWERSbUVvZVAxTjdNRys3T0lZcldncmx4bU1RRFBoVEx2cVpwZXcwSmhsNkhkNkdmWHE3L2NmK0IvdGVuRDBKUmdmK29Vd0xMZ2V6UFppRCtkNFZVVGc2bTdPVURYdnphcHJVV3ZYNFJRdGZONE9iTzBmQjg1OEJBQUQvLzZ1ZG15TldCZ0FB
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:20Z"
    labels:
      modifiedAt: "1798766360"
      name: zarf-24d131b83daf5d68e181bac1a769ca86650327a4
      owner: helm
      status: superseded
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
      time: "2027-01-01T01:19:34Z"
    name: sh.helm.release.v1.zarf-24d131b83daf5d68e181bac1a769ca86650327a4.v1
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4VVMyL2pOaEQrS3dKN2xXMlNzbDY4MWVuYTYwVTJRZE9zSDZxTEJVWFNOdGNrUllpVTRtU1IvMTVRZVd5S0hub0plbHJBTURnYXpNdzMzM3d6MzRHaFdnQUNIbWk3SCtFcFJ3bXFpNFRUZmNxelFxQUMxWlFobW1jbG8wV1dwVERCT1oyQ0dFaXpid0Q1RHZheWRmNHJGMVkxOTRJREFqREUrUWlpRVVTM0VCRlVFbFNNMHp3dklJWlpYb0VZS1BvZkFVa3l4bG1KRW9UeUxBUnc0VmdyclplTkFRUjhzWWVXY2hHeFJsc2x2QUF4Y0o3NnpnRUNYck0reG9BZGFlc0RRaTA4NWRUVDhINXV0cVYzSTNkczdJOC9FSU5ldE82cEJCeWpNY3JMSXMreUpJY2dCdFRLMWF1M3h5RzlhdGdKRU5NcEZRTXZ0RlhVQ3dmSW42ODFKbDdiaWNBQ295bEdKUzZMY2pKd1RJMlR0UktqdGpPakpNZEpuaFlvdzA4K25LZDVXaVE1aEVQMDhBM2xlUWt6bUJURlJGTWo5OEo1Tnhsd3cvRTkxU29RTkhRSFJPTGtkak96SzcyNloxajE5YmZtd0wvTldhMjlyZlh2MmZMRFZWL3J5bFlRSGRuODNOWHJGZHl1YjQ1ODhTRmJmdlRkZG8zVXRadzkwRVY1dDErZHUyb3hoOXZiNWlBd1VpeTVPbGI0UzdhODRLZXRUQis0L213dUwyYUdiaW9WNm54S1ZoM0RLL2dwUWF5VzBGK3V6cDNBOHp1NnFoUXpWN2JHMDJ6NWNYdSt2SmkxZEoyZXJ1WHN0eHFubXE3NTFYYnpxMXN1a09LTCtXbTd1VGxleTFsZTY3bXZicHREdGI2eGZLSDYya0MzWEx4aWhkWG1DQVBXYWgxNnVpa0QzcVZCSlhqOEt3WTlWVjBZeHROMEhEc0tUZjlwNllaN09Zd0p3a0Y2Zy9vZ0dYNUJjM3VwWGpJOHh1Q0ZlRURBYURUYW1WK2lQNXF1WllKRS8xYlMvelgzdHlqZXF5Wk95M0thRkVtU1RZYjFlUzcwUS80azZ0SE9CTDJSblltaWcreUZJVkZublBEQjFzSTVlaEFrNHZYWTlXeG5UdEp3RWwwMFppOFBuNm5kbVpkbEhNSVZyWVZ5d3pPS0FvQXhGLzNFVW5ZYWtvUm1neThzMUl2MWsvNDM5SHR4OWlSeWdqV0d2eXZYZ3N0d2JYZG1aOTRlUmh3UHg4MVp5c0xxUE45TmFxMjYvNnFGUHpiaG5EdEh3ZVBmQVFBQS8vK2N6MFNiVndZQUFBPT0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T01:19:34Z"
    labels:
      modifiedAt: "1798766360"
      name: zarf-24d131b83daf5d68e181bac1a769ca86650327a4
      owner: helm
      status: deployed
      version: "2"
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
      time: "2027-01-01T01:19:34Z"
    name: sh.helm.release.v1.zarf-24d131b83daf5d68e181bac1a769ca86650327a4.v2
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    text: second
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-24d131b83daf5d68e181bac1a769ca86650327a4
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2027-01-01T01:19:20Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:text: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T01:19:34Z"
    name: edition
    namespace: shop
- apiVersion: v1
  data:
    given: unset
    message: db.svc
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-24d131b83daf5d68e181bac1a769ca86650327a4
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2027-01-01T01:19:20Z"
    labels:
      app.kubernetes.io/managed-by: Helm
      zarf.dev/package: shop
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:given: {}
          f:message: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:zarf.dev/package: {}
      manager: zarf
      operation: Apply
      time: "2027-01-01T01:19:20Z"
    name: shop
    namespace: shop
kind: List
metadata:
  resourceVersion: ""
