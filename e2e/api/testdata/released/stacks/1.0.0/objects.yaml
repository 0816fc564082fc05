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
    history.json.gz: H4sIAAAAAAAA/6xW227cOBL9lQYfd+U2b+JFb4lz2Wxm4iA2JosJjEGRLHYLVku9FNVYx+h/X1CKHTtxBphg3hrsup2qU6d0S+KQdpBJwyqyB38NGyQNCY5UBPucWhxJ8+mW9NPOYZqtcrsrJpxyfULZCWWXlDfUNML8TioCPrdDX0LgvhtuSEUOmMblia3pmpKKtAH73OYb0hDLBHLqJYtOALNaUSq9Zkxb7ZmQjBqJTtXSSIHBRs1FNDRyTRkaaoIlFRmHKflS0Wne7U+Ro5Dc1ppKak4vcczPLjL468st5GcfsEMY8WzoD5g2GN6M52+f9eH1gONz8NfccsWMVNycUspPg1tnSOvPYyYVGabshxn4OHmPGDCQivhhtx967HPpUunaVUUSHtoCeCTNLQnu9DOkeIIWIrVWoQRUllOhIpe15DQoqkFLi1yiVUgadqyI30K/wfBH2++nErqfuq4i+6Htcwma0A8plF897O7HFdoNjrkUuAVeq4ZSL7lWQUnkmjEbPY8eowZ0tbCaYQiOaqwl41JyoNFZHSmn3qF0EX0JCRlKmuu2D6Qhv0OK7xeOnA19bDekIjvMcGf2sJrvpw7Jb9uMPk+pWMEuKFmeN5uEG8h4tkV/PU470hAK0YTIKHVGRmR1qLm3xmvJteYYQVBQRqroEWuQyAy46GKQUtVRWwjkWBE3td3cox/kLTQeM+z2pCGvUlutKFv9G/pV4fWKsobVDdOrf1JK6SM4B7o2cga0azcJ8jLpT2T0qd3n8SQPJ8sOjKQi+25K0LWf8WTEfHKA1ILrcGHJph1zujk/YEptwHEZ7PK4zsskGdeleWvWSC6ZLbDGdtNjIE2EbsSK7NNwwB56j6/abt5V4r/0cVzn/2VydfyGpY/HlPC/U5tKwJwmrMjQdzelEt9NYy4Lf3s8VqTd7YdUqHesyA76NuL4RKzye9yDv3+IdyUFd0LXN7DrCvJ++AhtXhIer6q7xi3R71rX3JKhP0sIGec1wghTNxuRcYtdNxd2LPW+WHTmh0YVgTgj+XRL/K7QGP12WAW3Hg+F4yPm377M5RGkF8//+Nf5xSU5Xh2v5kQfcDcc/qyaY0FzeCrWry8vLp69flk2anElDSl+AzlW90a/nL9+8+6RydSPmB+aXFy+fP/IovSQLGm7aeZQAey79rcn+LrBHhfCzjq+CDSGsx+zo+3HDF2H4WwL6cH/j6bsy3/vFq+/pnUVGTPkaSzI7kV1psT3zxUZ3IjpgOH1QxjFen8vST363B6WywJt2sC+rExCj18YVipubv/mA/S91C0C/XWrRpindf7x/dtXLz4+07++v3zDP5w//8/b1x/f/HL+7nzu9aL1t8QvQIo74V5DdGi508EG6awPXHMtKLWAPtr5BvUZy2EgVNS+Zi4Y5urgsQ5aSfAKgqEKKRWliandtP1qiKs7oq4W3jUkMEOFQWGtqBmNSjjjfTDglUImqHza+47aDUEwzDLUIki0kXEH3nuQutyhYF142n+mdEOUttwxbl00TjFeO80trXUwkSlJZ5zDlPdTXt3tZUM8V2AQmZTSMQu8XAGjAjPcofZ2kbflFpeUf/0UkyBs4JEFJx2NVCpbZk5RCymUcYyRr4tHmBAgNWoBgSoDXHAeKYcoLHjQ3N3brvIW8qrNq4QQimcNDGrLpQ4gXLC1BlEza5Rj1EpLlyzfDKtW2inmLbOgKWoplLcyMh51zYKJ4qHP1xE5UCEwpQ0LktdolQ1SGggIaCQCPPT6Mpg6SuFV9FoyUVPKpa9diAw0F+jBq2XBZiC3j8SP/GO+PWn55PrJjyEiveMAylJeB6G9ZLw2Tlq0MdY8RlMLIbXgRrpaWS5jKVVihFpQoyOFUt69Yv1kEcuH3XxuvqIp1+ROOH94APufU8U71s4yvYVx+3c04tvDezxeHf8fAAD//54idaj+CwAA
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
            k:{"uid":"5394194f-4f0f-4dda-9b78-6c9d9d34670b"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: zarf-ansible-history.db
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-db
      uid: 5394194f-4f0f-4dda-9b78-6c9d9d34670b
  type: Opaque
- apiVersion: v1
  data:
    history.json.gz: H4sIAAAAAAAA/+yWbW8ctxHHv4rAt13JHHL4dO8c2VHzUCW21LhwYBRDcnha+G73ursn1BHuuxe8tWTJlhXEFdIiyLtb3pCcGf755+9KlH5Y0yQW0IgNpbe0ZLEQ40W/EY3gbhpaHsXi5yvRbdeRB7FQjZjadQ1SUrlDCYcSzqVaSL9AeC0aQWlq+04sRObNqn8nGnHJwzgPwREcSdGINnM3tdM7sRAhgWaXVQgqBZAKTXQOCDUEIhett4TscvQBtc4SWYEBqaNzvkQZomjE2G+HVDN6Mq03T1ixRhWMkyj9k3Mep6dnE6W35xc0PX3JK6aRj/vukocl52/GH7572uWTnsevKL1VQVnwaJV/IqV6UttwuM/5aKLh6JdxEo3ot1Pq9w0YtykxZ86iEalfb/qOu6l2a+7fm0YMfNnW0kexuNoPPvmFhnKoMIOG6HWmYrL1DB4iJSBnQyJvrZFaOUKxULtGpAvqlpz/2XabbV2+265Wjdj0bTfVZQdO/ZDrr47Wtw4vt0sep/03KWMXDomiksaiAtSsbMLgNKHWUScOyijDJYMrJnnpKGsKqAo6BTEhhVCXpInqRm/bLouFeE1D+XHWzHHflXYpGrHmia7D7ubzqQpoSBftxGnaDjWO1tliHV4uB17SxMcXnN6O27VYCJ9sUlh0ZPTeY2KTWWpUJWVpCcg7wBKyR2m0LMnFmEAGlyK6yEUnsWtE3LarfZ8+s2+V9TjReiMW4uuhbQ4kHHxL3UHV+YGEBZiFUgd/kVLKO+VcyiOP+4LW7XKgaT7vn8WYhnYzjYdTfzjfiVE0YrPaDrRqf+HDkafDSxpaiiuetbJsx2l498MlD0ObeZwPdx48muazBOWO5JE8goXWDnQta2yXHWexKLQauRGbob/kjrrEX7er/d0V6X0fx6Pp35N4s/tIrR8f1MD/2rZDXXIattyIvlu9q7mk1XacqgVc7XaNaNebfqgC3DViTV1beLx3tfo1bijdGirXie3vlzx6R+tV7UDXv6J2mrfdvWmuGzjvcd3CxZXou+OBaeL6O3Oh7Wp6f8F4tdqnt6tZP5v95+Ggl7zuLx9aaVczuT6nOwX+7fnZ2dOT5/VezFPFQtR5vdg1N0Hf/3DyzemdkG038nQ75Oz8+Y93Imr9Yt52td3roOaaVu1P92huyR3Pott782y6nI8fOuG2GydarTgfX9BwK+Kjc0r139N55m/zrUaME03bsVZ3Y5L7I/10uBF9HHm45Hxyu5Qavbkxl47T1F7OLwa1w5I2VfoDJ36vkDnnxdUjPy2fmtZstx9ux0j7Mzs5/ear1+7b58bZb5+d27Pjv780P51+/+rl6b7fs3NfiTSXUqeLzMBWWsqklHM2WIyKNXgM5KSRuH9VuomrzQtTsoshGo3Bk7dss2ZltGFZjEHtahuHdtl2B305uJbrway+ahve1C3YgvKxxFy8V6ysK9ladnT/7GuBLwTZmJPRtkhpDTiNVgP6HDlgAm3z/fP3wl4Ids5ljcZKZuOoBMraOY8YKbGkuvm10AWEon2Jzmj2bAxZl0M0nBwWowObm9iD6YKmg3Y6GJhynalIcQBUWEjZCFHWN4C9luxJafbiwy2+aQv5bBg52gTauBK9LcYGRM+kcnDq9pwPzQjkjIcEgKxR6lAiMWnWRTujMsTbs963IEZZVLAO0Wb0phSCHA1ztgpyknIW876Qqztmc+Mf19u/2UfuIeaLoUKASSFiQiUJPVopORsEAgWuFB8wuxJVVGiU81TYBaWSk75YaTjoyDXdG7/44jSuMWnvxB9q+vnqw/P04DPSfZkzXTPZ3i4vaLx4jIZ8/Hjt9v7+Hpnh88isw68js/wYmb2NMbqiUGo2DqOzuiBkZ1y0IXnSBiFiltJykWgxW5USh+KK0TmC/x2QWf7vkBkeD5kLcCQDpSBGLF4HbV3l5yxZJxMiONaQvXRgo806lAQ6hGq2gW0u5TGRWf5WZHbRJElMBbNxYDEla4sEozWYQMZnppBSYE4QEI1X2jFEFVhnr4IKj4TMEP5/kNkZaf5E5j+R+RZnwh8HmeERkPkRnpZPTeszyHyG+qV+gc++e3X6+uTZi3Oj//Hir+bVi/PvP4vMKiZnpYrax5LRVlBPyfqSnYdUlL6DzFiUDcGkGANGi0gyKy5sKBWSMsiHkTmV4llzVC4aII9OypC0jEo69MTwa8icjdcKtSKppM6OtE86JZe4OOnBlAeRWbLTubiEMTkD2jrKWlKgWEoCp9VtZLacbXJUwKTMRaXkIqP2kYiNQR8+j8zWK2180VlSNCklp9FHrA+ahRiVvA+ZI1pZYnFc0DsotoQUg8sJkGzBkO5HZuu8tSFHdsw5SwMSso9Rm8pSSbp7kJllpmSkN8igorLktKfsERBCYla/MzJHHVO2ToPKDrQ1YKW0kbW3ESAaAA0uZ4oqS6khKheKLDFXCdQF7R8EmeEGmf/rhnyKzG92/wkAAP//mVsvLI8WAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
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
            k:{"uid":"06ebdabd-1ce0-4b03-8f6c-0db4b3a03d1f"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:42Z"
    name: zarf-ansible-history.shop
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-shop
      uid: 06ebdabd-1ce0-4b03-8f6c-0db4b3a03d1f
  type: Opaque
- apiVersion: v1
  data:
    outputs.json: eyJmb3JtYXQiOjEsIm91dHB1dHMiOnsiZGIiOnsiREJfSE9TVCI6eyJ2YWx1ZSI6ImRiLnN2YyJ9fX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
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
            k:{"uid":"5394194f-4f0f-4dda-9b78-6c9d9d34670b"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: zarf-ansible-outputs.db
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-db
      uid: 5394194f-4f0f-4dda-9b78-6c9d9d34670b
  type: Opaque
- apiVersion: v1
  data:
    history.json.gz: H4sIAAAAAAAA/+xUz47cNg9/F509+UiJEiWfvofoqcViIYpUMsiMPbA9KYJg373w7Gw2QNN2iwA95WZLBPX7h98X1+flXDc34uCmejY3usupbvupG9xynVY3/vbFTdez2OJGP7jteJvy4PkAeAD8BfwIeST81Q3uuu5jbpnn7f+f9hUfr2LLZJutj/e7qufj5AZX23acJzc6tctp/uwGN1+3Nt+2r9fWzNTUDTue6VGP723d9psP1cc0WkxsQSgWX80HtNisgDQ0y0mx1oyoZCKFY/eEVhO2lqiz9z7lfe+pip3c6G6fmy2Pt4PVjdP1dBrcpS7bsZ7c2OtptcFdFvt0nK/rTarFtusymT5u8+t8+1jf212vZylV3LOs66U2e37rky3rM298B+/ADe6oNm3H7bMbXcFgHhphl1CxcAKgxohcuGEghEwmKVKmYFo6+9AzdM+AliFrccOLmjvKc10+7iiqMvuGGYkKm9+NtTYv6kYXQyEs1A/UoR9ItR6KcD6kVrRooMQg7mn4ymj9MF/+nhP+iVPDYKy+FN8KgqcozFgpYKmVJeVUyVglFwpBgcxjRAjCnLtAkW84+a+chCTmACVoyimCfcsJkolW0QM2gwMJhEPuqR1AhSRUCIrdPT0M7mx7qp8du9v3YtrpuG6mbtyWqw1u/n16/Vm3er68Ubr/3eMK0Mhz0kTmGbH05nuzztUkhsJoqgJskdAT+QpdCnfw0MRIurWbBa8Q7y68AeRbtHgByVSreIiJPFIwnxoVDpVCkNCs+OijdUXusWXgqqEW8p3YozSqZQ/fZKbf0fPp4enhFqJ7jeBf10jI/2WN1CSSoaaoIoHBKvde0Jomawo+WTLopSqnhFq6JvIiSiUitoAh/0iNwM8a+TecchIR7p4gWGQSTqETKkeWVFquIRIKKUCyDpRIk2/NSucegwrm73IyTLnmVNRAVLX9rJEfr5GOJjVi70RCPYcSEu+domChxSLIFlAzMCZJGkpvGEpBn2OxpL3/Q408PP0RAAD//0E70Xi1CAAA
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
    labels:
      zarf-ansible/stack-history: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:history.json.gz: {}
        f:metadata:
          f:labels:
            .: {}
            f:zarf-ansible/stack-history: {}
        f:type: {}
      manager: zarf-ansible
      operation: Update
      time: "2027-01-01T02:08:42Z"
    name: zarf-ansible-stack-history.platform-d294fcce0cc8
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    stack.json: eyJmb3JtYXQiOjEsIm5hbWUiOiJwbGF0Zm9ybSIsIm1lbWJlcnMiOlt7InBhY2thZ2UiOiJkYiIsImxpc3RlZCI6dHJ1ZSwib3duZWQiOnRydWUsInN0YW1wIjoiNTM5NDE5NGYtNGYwZi00ZGRhLTliNzgtNmM5ZDlkMzQ2NzBiL3NoYTI1NjowMGM0Mjc2ZDY0ZTI3MTE5ZmMyZmNlZjdhZWI1Mzk3MWVkZGIwN2U1NDEyNDQyYTBmYjk3ZjAyMGNiZTRiZmVjIn0seyJwYWNrYWdlIjoic2hvcCIsImxpc3RlZCI6dHJ1ZSwib3duZWQiOnRydWUsInN0YW1wIjoiMDZlYmRhYmQtMWNlMC00YjAzLThmNmMtMGRiNGIzYTAzZDFmL3NoYTI1Njo3NGFhYjIwNTY0MjE0M2UyNmM0OTczYTQzM2IzY2U5MjUyNWVmZDE3ZjVjODA3YWQzYTk0MmY0NzIxYmM0YTk5IiwibmVlZHMiOlt7InBhY2thZ2UiOiJkYiJ9XX1dfQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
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
      time: "2027-01-01T02:08:42Z"
    name: zarf-ansible-stack.platform-d294fcce0cc8
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/5yU3WocRxCFX2Xpy7Bxqqqrf2rubKwowj8rIoECRoTq7mp5iDwrdmcFidh3D7Myigm+Sa5nTp9z+qvqJ9e3uy86uwHX7kHrH3pnbnCtuLXbWd3u2tvxzvazG9z+s1KIA0BlSrFFNkqI0iv1aj2pleAlobVWIFlgJGZS6EVSB4JajEu36tZOWxvncTvt3fDp9uRj48O8d8PTYjw8ubHZNI/zn25wgt4IKmMvXlFSBOCaEJOkip4RMluJgTN7a9IT+Z6hUwK0DLmJW7tH2+3H7eQGh6/gFbw0s+aGeXewtdvr/dJwc3P57ue3N6/Th8vrC/p18+a3d+c3F+83Hzdu7cbp4fCcsW6nyeq8yB3VpL2YUElNGhepjRIlDyBqtS/2dTvNNi3ngw81YGkZS2jVQkuRtUZtGaIBeLd22914N06rbV896m7Ucm+r95vzi48LE8zgs3kRHxB69CXX2rLWGA098PfVH86url6fn7nBmWYUtOQbm3SkorVW5bQAbVLa9/VX12eXbnAxCRUkKT2XiBRKIoGQWu4YGU49t4f54TCv3r75/ZfN1bUbXKWo2QyZuaAoZS09x4aZiqUqzyP2OC5sFstWfvpLd/1HE+0gEo3VohD42IkDE7QISROLEZvE05h6adSxFS7QgaMszMGSZx9zQVzg6/3B9gt775WTJa8NYlbyRB1Iuxetmqi8/LuaP+u8GufVzrQtyqCoQYhTU1+ahKQ+oORYEIQFnl3+BSvEVCJWQdEEltjHKtyRegrYcvffav5BVDS2hjFlbEzBJEpjztpMLbOpfqv6CiZ09jX2mhh9ACCuobSOmshb1RrdcbnlU5GnF/GyeO4Hd3v6dm+6t6/L958JcC2kGgUoNJ8qI4VcWEx6D9R7Dt5z8pS5hCjEfYnK1jV4yKmDLvEm/WL7B63/N8Sn5dW4PR6Px78DAAD//wZlajrOBAAA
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
            k:{"uid":"5394194f-4f0f-4dda-9b78-6c9d9d34670b"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:39Z"
    name: zarf-ansible.db
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-db
      uid: 5394194f-4f0f-4dda-9b78-6c9d9d34670b
  type: Opaque
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/5yTT28cRRPGv8qqz/vm7a6uP91zA2JZiYJBcQCJyIeq7mpnhLNr7Y4tgbXfHc0aTIRy4jqq3zy/elT9FMb+8FmXMKVtuNf2m956mMLx0/4+bMPB2/7QX8+3flzOXxWIJ0FVg0iMkDA7cMMqWTFny80rEJCPnmRQK1G0Z60IAwWSNdRawzZo7/My73fHMH28Oef4fL8cw/T0HD09hbn7bpmX38MUakvZpUOt0GqKgGQiSTGnqirGhRVdupWKOfeIDolSzCZShsVqYRse/XCc97swhfQqvYovu3kP03J48G046t264+XVm29/lbcXJPz29Qe+/u6n9/Tz1btf3l+FbZh39w/Plm2/23lbVjx0T86RtSuACFdGA8+pYFWJFDFs1/HFd+v/aXSxapSxFi3s3LMDZfI4iDBL2Ib9Yb6dd5v92DzqYVa78827Hy7fXK3yUGiNcE5QbFgfpYADy+jMLvp1+vuL6+tvLi/CFJStN8o8YmRKkpFzwtLNK7aUuX+dv/5w8WOYgotIz0gc3Ul0VO1ZpCCaNo+6hj/q3YMfV9E6chkmlL04kbL0auRNcFCuTi+zm+WTLpt52Rxc+0qCgteEgEOBLVkUs+YlRy8K2cuZ/FctWjo5unFLmWRY4UFcEYsr9CrwJfNPGVWFSmopoWeMuQ5T1+x5ZCHoyb6k/qrALA6oLIjcsdAYmrqRe2dIvcUYTuthnRd5eoHXIw/Pqtvwd/zNefLO9egvZ///P/Qw/gfYU05WctdBnYunkkxbUuHatDBTzCCKa8vUqmFDiIoFOUbvhEkTJBmjVOwyDAyQQIoOlwrQJJbBkbxm81V3p5/9eK/tv2t8fH6zN6fT6fRnAAAA//+G9Z1HUAQAAA==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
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
            k:{"uid":"06ebdabd-1ce0-4b03-8f6c-0db4b3a03d1f"}: {}
        f:type: {}
      manager: zarf-ansible
      operation: Apply
      time: "2027-01-01T02:08:42Z"
    name: zarf-ansible.shop
    namespace: zarf
    ownerReferences:
    - apiVersion: v1
      kind: Secret
      name: zarf-package-shop
      uid: 06ebdabd-1ce0-4b03-8f6c-0db4b3a03d1f
  type: Opaque
- apiVersion: v1
  data:
    data: eyJuYW1lIjoiZGIiLCJkaWdlc3QiOiJzaGEyNTY6MDBjNDI3NmQ2NGUyNzExOWZjMmZjZWY3YWViNTM5NzFlZGRiMDdlNTQxMjQ0MmEwZmI5N2YwMjBjYmU0YmZlYyIsImRhdGEiOnsia2luZCI6IlphcmZQYWNrYWdlQ29uZmlnIiwibWV0YWRhdGEiOnsibmFtZSI6ImRiIiwidmVyc2lvbiI6IjEuMC4wIiwiYXJjaGl0ZWN0dXJlIjoiYW1kNjQiLCJhZ2dyZWdhdGVDaGVja3N1bSI6IjBhZjhkZjEwMGI4NGZlMTVkNTJjOThjNzQyNzcyZWZhMzBhNjg0NmZjZWU1YTRlMThhYmZiZmQ0NDY1Zjc5YWQifSwiYnVpbGQiOnsiYXJjaGl0ZWN0dXJlIjoiYW1kNjQiLCJ0aW1lc3RhbXAiOiJGcmksIDAxIEphbiAyMDI3IDAxOjE1OjE3ICswMDAwIiwidmVyc2lvbiI6InYwLjg0LjAiLCJtaWdyYXRpb25zIjpbInNjcmlwdHMtdG8tYWN0aW9ucyIsInBsdXJhbGl6ZS1zZXQtdmFyaWFibGUiXSwicmVnaXN0cnlPdmVycmlkZXMiOnsicmVnaXN0cnkudGVzdCI6IjEyNy4wLjAuMTo0MjQxOSJ9LCJzaWduZWQiOmZhbHNlLCJwcm92ZW5hbmNlRmlsZXMiOlsiY2hlY2tzdW1zLnR4dCJdfSwiY29tcG9uZW50cyI6W3sibmFtZSI6ImRiIiwicmVxdWlyZWQiOnRydWUsIm9ubHkiOnsiY2x1c3RlciI6e319LCJpbXBvcnQiOnt9LCJtYW5pZmVzdHMiOlt7Im5hbWUiOiJkYiIsIm5hbWVzcGFjZSI6ImRiIiwiZmlsZXMiOlsiZGItMC55YW1sIl0sIm5vV2FpdCI6dHJ1ZX1dLCJzY3JpcHRzIjp7fSwiYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fSwiYWZ0ZXIiOlt7ImNtZCI6ImVjaG8gZGIuc3ZjIiwic2V0VmFyaWFibGVzIjpbeyJuYW1lIjoiREJfSE9TVCJ9XX1dfSwib25SZW1vdmUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX19fV0sInZhcmlhYmxlcyI6W3sibmFtZSI6Ik1FU1NBR0UiLCJkZWZhdWx0IjoiaGVsbG8ifSx7Im5hbWUiOiJMT0dJTiIsImRlZmF1bHQiOiJ1bnNldCJ9LHsibmFtZSI6IlNURVAiLCJkZWZhdWx0IjoidHJ1ZSJ9XSwidmFsdWVzIjp7fX0sImNsaVZlcnNpb24iOiJ2MC44NC4wIiwiZ2VuZXJhdGlvbiI6MSwiZGVwbG95ZWRDb21wb25lbnRzIjpbeyJuYW1lIjoiZGIiLCJpbnN0YWxsZWRDaGFydHMiOlt7Im5hbWVzcGFjZSI6ImRiIiwiY2hhcnROYW1lIjoiemFyZi1lOWFmMDk5NmU0YWU2OTIwMzZmMjQ1NDIwZDYwN2E3NDllMjRlOTZlIiwic3RhdHVzIjoiU3VjY2VlZGVkIn1dLCJzdGF0dXMiOiJTdWNjZWVkZWQiLCJvYnNlcnZlZEdlbmVyYXRpb24iOjF9XSwicGFja2FnZUNvbm5lY3Rpdml0eSI6ImFpcmdhcCJ9
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:38Z"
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
      time: "2027-01-01T02:08:39Z"
    name: zarf-package-db
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    data: eyJuYW1lIjoic2hvcCIsImRpZ2VzdCI6InNoYTI1Njo3NGFhYjIwNTY0MjE0M2UyNmM0OTczYTQzM2IzY2U5MjUyNWVmZDE3ZjVjODA3YWQzYTk0MmY0NzIxYmM0YTk5IiwiZGF0YSI6eyJraW5kIjoiWmFyZlBhY2thZ2VDb25maWciLCJtZXRhZGF0YSI6eyJuYW1lIjoic2hvcCIsInZlcnNpb24iOiIxLjEuMCIsImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwiYWdncmVnYXRlQ2hlY2tzdW0iOiI4YzZjMjRmM2JlNDg4ODRjZTVkZTAzNDJmY2QwNmExYTg3MTRmOWQ4NDA1MzBmYzdiYmMxMDk3Y2I0N2JlZjNjIn0sImJ1aWxkIjp7ImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwidGltZXN0YW1wIjoiRnJpLCAwMSBKYW4gMjAyNyAwMToxNToyMiArMDAwMCIsInZlcnNpb24iOiJ2MC44NC4wIiwibWlncmF0aW9ucyI6WyJzY3JpcHRzLXRvLWFjdGlvbnMiLCJwbHVyYWxpemUtc2V0LXZhcmlhYmxlIl0sInJlZ2lzdHJ5T3ZlcnJpZGVzIjp7InJlZ2lzdHJ5LnRlc3QiOiIxMjcuMC4wLjE6MzM3MTMifSwic2lnbmVkIjpmYWxzZSwicHJvdmVuYW5jZUZpbGVzIjpbImNoZWNrc3Vtcy50eHQiXX0sImNvbXBvbmVudHMiOlt7Im5hbWUiOiJzaG9wIiwicmVxdWlyZWQiOnRydWUsIm9ubHkiOnsiY2x1c3RlciI6e319LCJpbXBvcnQiOnt9LCJtYW5pZmVzdHMiOlt7Im5hbWUiOiJzaG9wIiwibmFtZXNwYWNlIjoic2hvcCIsImZpbGVzIjpbInNob3AtMC55YW1sIl0sIm5vV2FpdCI6dHJ1ZX1dLCJzY3JpcHRzIjp7fSwiYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX0sIm9uUmVtb3ZlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19fX1dLCJ2YXJpYWJsZXMiOlt7Im5hbWUiOiJNRVNTQUdFIiwiZGVmYXVsdCI6ImhlbGxvIn0seyJuYW1lIjoiTE9HSU4iLCJkZWZhdWx0IjoidW5zZXQifSx7Im5hbWUiOiJTVEVQIiwiZGVmYXVsdCI6InRydWUifV0sInZhbHVlcyI6e319LCJjbGlWZXJzaW9uIjoidjAuODQuMCIsImdlbmVyYXRpb24iOjIsImRlcGxveWVkQ29tcG9uZW50cyI6W3sibmFtZSI6InNob3AiLCJpbnN0YWxsZWRDaGFydHMiOlt7Im5hbWVzcGFjZSI6InNob3AiLCJjaGFydE5hbWUiOiJ6YXJmLTI0ZDEzMWI4M2RhZjVkNjhlMTgxYmFjMWE3NjljYTg2NjUwMzI3YTQiLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sInN0YXR1cyI6IlN1Y2NlZWRlZCIsIm9ic2VydmVkR2VuZXJhdGlvbiI6Mn1dLCJwYWNrYWdlQ29ubmVjdGl2aXR5IjoiYWlyZ2FwIn0=
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:42Z"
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
      time: "2027-01-01T02:08:38Z"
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
    namespace: db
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
    namespace: db
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzd4VDMwL2JNQkQrVnlMdk5XbHQ1N2NsSGdZQ0J0cEFiRk5MdTA3SVNTNnRxZTFFc1pPdG9QN3ZrMVBvMk9Pa2FaSWZ6ajdkOS9tKzcrNFphYTRBTWZURXV6cUFuTmM0enhPSU9DUTV4V0ZTMHlpT0tLNFNuUEkweW9GR2tDZUFmQ1IwM1NEMmpHclJHZnRRUVN1YkhWU0lJWXBwR21BU1lQSVZVNFl6Rm1hVFBNVnBsSkk0V1NJZlNmNlhCUldZc2hPdEZZMUdERjFwWTdtVVh0bW9Wb0oxZnpHVzI5NGdobzZvZXgrVkc5NVo5ME1GbGxmY2NoZS9OTnZ4SDBGVkhBN3kwUUNkT1lEakNabVFOTS9TSkE5SmhuekVXekU3WmdmcWdHVlRiaEhUdlpRK3NxQmF5UzBZeEw0ZDBhZFd0Vk9nRUVZMGoxTWM0V3c2cXN1MUVZV0VvT3QxUUtNa3hSa0o4L2lRbzRUR2NaNFRrby9WaDdjc0NYRVNoMWs0VlZ5TEdvdzEwNm9JOEdUSGxYVENqRjBoQ0kxWTNKKzJNelhibFZRT3hXT3pyaDR2eWtMWnRsQjN5ZFg1elZDb1pidkVaRk5lL095TCtRd3Y1cDgzMWVWNWN2WEI5b3M1a2JmaWRMdlFwQ3pVOGQwdTcyK2VGdk5LM29yM21sL09USEdaNlk5bnA1cmZMNlhqdUE1bmZVbG4rRG9rWlNHdTgvcnU1QVR0di90bzRMSjNraHcwTXVVR0ZQL3pwcHJLaWxFc2pFZnJSL2N4RzQvenZCYnlGV0h2bzlmMkVVTkJFS3owTys5TDAzY2xNTyt0ay85SDk3ZnMvNHFSRUlxak9BNVRNaDNIOW9YbzkvQXhieUFyN2Z4bUsrMTVhekdBWmw2dkRWaDNWMkFNWHdQek5pQmxzOUpib1N2bW5UVzZGdXRQdkYzcDF4MFlxeVV2UUpveDlEekhQNmxnbUxhODNJNFlWZUV5YnBZUDhVcS9YUkhpajJOdVdsNDYrOGI5NFcwcmR3OEs3S1p4QzIwTVIvdGZBUUFBLy84dFJoNnZXUVFBQUE9PQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:39Z"
    labels:
      modifiedAt: "1798769319"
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
      time: "2027-01-01T02:08:39Z"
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
    creationTimestamp: "2027-01-01T02:08:39Z"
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
      time: "2027-01-01T02:08:39Z"
    name: db
    namespace: db
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:40Z"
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
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:40Z"
    name: private-git-server
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    .dockerconfigjson: eyJhdXRocyI6eyIxMjcuMC4wLjE6MzE5OTkiOnsiYXV0aCI6ImVtRnlaaTF3ZFd4c09tSmhjbVV0Y21WbmFYTjBjbmt0Y0hWc2JBPT0ifX19
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:40Z"
    name: private-registry
    namespace: shop
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4VVRXL2pOaEQ5S3dKN2xXMlNzbWlaUUE5MXVuWWNaQk0wVGYyaHVsaFFKR1Z4VFZLRVNDbE9Gdm52aFpTUDNhS25Bb3VlRmpBTVVzVE1tM256NW4wQmxoa0pLSGhpVFRuQ1U0RVNWR1NKWUdVcVNDWlJoZ3JHRVp1Uk9XY1pJU2xNOEl4TlFReVVMV3RBdjRCU05UNThFdExwK2xFS1FBR0dlRGFDYUFUUlBjUVVablFLeHpCTnNpeEpwaWdITWREc1B3WUk2WG1qWEZDMUJSU3NyUTlNNjRqWHhta1pKSWlCRHl5MEhsRGdXeWNiTDRVVTREa0d2R0pONkdzME1qREJBdXZQciswMjdHSGtxOXA5L1FNeDZHVGpYMERnR0kzUmJKN055RHhCY3hBRDV0VG0vYlhEZlhwZDh4T2d0dFU2QmtFYXAxbVFIdEEvM3pFbXdiaUp4REtaNG5rNmcxT1lUUWFXbWZXcTBITFV0SGFFTVNTRVpDbE9YdDRRVEpKNU9zVWtIYUtIYndUQ2pFQ1NrSWxoVnBYU0J6OFp5b2JqUjJaMHo5RFFISkNKVi92ZHdtM001cEZqM1JXZjY2UDR2T1NGQ2E0d3Y1SDFoNXV1TUxuTElhcjQ4dHdXMnczY2IrOHFzZnBBMXBlaDNXK1J2bFdMSjdhYVA1U2JjNXV2bG5CL1h4OGxScG9uTjFXTy95RHJDM0hhcS9SSm1JLzIrbUpoMlM3WFBjNVZzbWs1M3NDckJQRkN3WEM5T2JjU0x4L1lKdGZjM3JnQ1Q4bjZjbisrdmxnMGJKdWVidFhpMXdLbmhtM0Z6WDczaTErdmtCYXI1V20vdTZ0dTFXSldtR1hJNyt0anZyMXpZcVc3d2tLL1hyM1hDdk5kQlcvVndyRGQxWk80UlBQZGFxcktIZndaUFA4Vmc0N3B0cC9GeTNBOHI2UmgvN3laV2dRMVRBbkNRWHVEL0NBZGZyM29TcVhmTWp6SDRJMTRRTUZvTkRyWW42TGY2N2Joa2tiL0Z0TC9OUFp2aS9oZWtBakNlVUlnZ3BOaGQxNXh2bXFmUmgwNjJGNXQ5R0NqNktnNmFXblVXaTlEZnpmU2UzYVVOQkxGMkhmOFlFL0tDaHBkMUxaVXg0L01IZXpiSmc3aG1oVlMrK0VZUlQzK1dNaHU0aGcvRFVuNlh2dTNmcHZlYmovSWYyY3Z5SE9nMFdDLzM1Vm9LVlR2dEFkN3NOOWFJb29IVy9PTzhYNXJYaDJUT2FjZlB4a1pxcnEzY3U4WmVQNDdBQUQvL3hqdVN3dFRCZ0FB
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:40Z"
    labels:
      modifiedAt: "1798769320"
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
      time: "2027-01-01T02:08:42Z"
    name: sh.helm.release.v1.zarf-24d131b83daf5d68e181bac1a769ca86650327a4.v1
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4VTMyL2JOaEQrVndUdVZiWko2cmZlNXF4MlhhUUpscVgrb1hrb0tKSzJXSk1VSVZLS2t5TC8rMEFsVGp2c1lTL0ZuZ29ZQmsrSHUvdnV1Ky91SzlCRWNWQ0NKOUlkSmpobUtFSjFIakZ5U0ZpYWM1U2ptbEJFc3JTZ0pFL1RCRVk0SXpFSWdkQ0hGcFJmd1VGMDFuMW0zTWoya1ROUUFneHhOb0ZvQXRFOXhDWE15eGhPWVJMbGVSVEZxQUloa09TL0F0QzBLQ0tVWjNtUytRREdMZTJFY2FMVm9BU2Z6TEVqakFlMFZVWnl4MEVJckNPdXQ2QUViMW1mUTBBYjBqbVBVSEZIR0hIRXYxK2I3Y2pEeERhdCtmWUhRakR3enI2VWdGTTBSVm1SWjJrUllRUkNRSXhZdjNrSDdOUExscDVBcVhzcFErQzRNcEk0YmtINTUxdU5tVk5teGpHUFlsd2tHWXhoUGhzNUp0cUtXdkpKMStzSlRsS2NGVGlLWDF3NHkxRWN4eWpHWS9ETHR5aFBVWVNqZEthSUZnZHVuWjJOcU9IMGtTanA2Umw3QXp5eVlyZWRtN1ZhUDFJc2gvcExlMlJmRnJSV3p0VHE5M1QxN21hb1ZXVXFpQnE2T1BmMVpnMTNtN3VHTGQrbHEvZXUzMjJRdkJYeko3SXNIZzdyYzE4dEYzQjMzeDQ1UnBKR04wMkZQNldySzNiYWllU0pxWS82K21xdXliYVN2czZIYU4xVHZJWWZJa1JyQWQzMSt0eHp2SGdnNjBwU2ZXTnFIS2VyOTd2ejlkVzhJNXZrZEN2bXY5VTRVV1REYm5iYlgrMXFpU1JiTGs2NzdWMXpLK1paclJhdXVtK1AxZWJPc0tVY2FnM3Rhdm1HRlZiYkJucXMxY2IzZEZkNHZDdU5DdkQ4VndnR0lucy9pcGZaV05wd1JmNXBxWlk1TVE0SndsRjRvL1pnT2Y2ODRnNUNYakk4aCtCQ1BDakJaRExaNjErQ1A5cStvN3dNL3Eyai8yZnEzMlA0UVJWUkJERktNcGluczNGelh1dDhVMzRaREdpdnZkakt2UTZDb3hpNExvTmVXKzY4cmJpMTVNakxnTlZUTzlDOVBnbk55dUNxMVFkeC9Fak1YbC8yY0F5WHBPYlNqczhnOEFDbWpBOHpRK2hwVE9KNzlUNi9TeGZySi9jWDhody91ekt3bkxhYS9WQ2lPUlAreXU3MVhuOS9FSEU0SGpWckNQVkw4M292aVRIeThiUGlybW45R2JlV2dPZS9Bd0FBLy84dEVNdUtUd1lBQUE9PQ==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-01T02:08:42Z"
    labels:
      modifiedAt: "1798769320"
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
      time: "2027-01-01T02:08:42Z"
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
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:42Z"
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
    creationTimestamp: "2027-01-01T02:08:40Z"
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
      time: "2027-01-01T02:08:40Z"
    name: shop
    namespace: shop
kind: List
metadata:
  resourceVersion: ""
