apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Namespace","metadata":{"annotations":{},"labels":{"app.kubernetes.io/managed-by":"zarf"},"name":"zarf"}}
    creationTimestamp: "2026-12-25T16:58:43Z"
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
      time: "2026-12-25T16:58:43Z"
    name: zarf
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T16:59:47Z"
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
      time: "2026-12-25T16:59:47Z"
    name: shop
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  data:
    receipts.json.gz: H4sIAAAAAAAA/8SVS29bNxCF9/0VBtduSs6DD62ahxwlcBInsp1H0cUMOXSFKpKge50iDfzfiysXqRf2pptsiTtzODzfnPvN9e3+s4xuFo7dTuqfcmVu5oY/tjt37PZWt/v2bHVlw3g4FeA467Vhra0ED4oCiWpIyhaRuHGpQo1JegxshZBAiZiaYTAUzynrbWNb7cbBzb452Wy215tqvy7eLM+ng1Wzzbgav7qZI7SiqimxpxLElKXUVCkzhuITGhQfsRNbSSH6bK0ErD6bKnDj7o7dF9sPq+3GzVx45B/571NZc7Nxf23HbpD1NN3J4ux8vrz4dLk4W3w6n59dPsFXz0/g7ckLd+xWm9317XXrdrOxOk7lzgtL49R6QMGMRkEKx4hJhNCjTfKyvrbBzVyGor7EVEuyxkFb9wG9BKQE0KQevt2vRNd2dDq/nJ+6mQNunU0NKRRQQ+wmHsLUqJE1ulvzar5cPn4+dzNX0UhaLQAYqVfsrLFzjuCb9Ub5btXZ4+Xy/Zt3z9zMqWkPTVVbF88NcwiCvWlESAVqcjc3x26wcVxtroYf6NPZ8zevn727XDw+uTyfw8d3Ty8+LXn+4fz96wd90p4aUq8Qai9I0bK2XgVQNFmC4I7dMMpoR3u7Wg3j/uuRtLa3YfKNC4JoyVw0YI4pRmjJ1JcQ2aTdU7u7Xq+PdjIMf233k3pniZ46UQ3Uunol8xGKaWVWLfa9wzBu93JlR3UtB+lOQZXUKvmWAoVQRTIYmfiYC/i7eEGuxK2UBlk6dgELnDELdiRi5vvwajHWKpQih5g0tJYsMlrhlLl2wvvxMpPsU069a2pGKZMkDjlpSr2IyAN4hZitIpbke0cAA+saewQkD6U0czeT42uTwQ7+TRH0y9+y7z/7ZlpS0y5VJCF75GAeg1XBSLkxeAji0yRCINZakAzKXHP24i3W6ANh1ggNrJv1Tpp9x4pIBoaKkEMSCThdYiOfbdhJ/f/X+O02P38/LMxqtB+4LMuL9OItzp8u4svTD4uP8Or05MPFE3558fHBZeEubJCwMphI1dhKBOYeimbM1A9iX1aT/tG2Hx0e6HZKBxh6OoROKj5RiVO0dSZfu2VNfBfYEFNSBsoUfG4auoBMvwg0Y/Rwbx6GFDEnX6AIpEixVt+Ncu/R0OeW7we2NMCaY0ldOtTuLZJ6qNy8UrEQH8pDTQEDmKUaTZRKNomJkwpNGZLvBfbfhwg5UYqhoGTLIgCVAUP10WsyzNyiaI3CAYuPtQFXnwMTUYRMDekBDm+7/4fXzc1P/wQAAP///5Rn8cEHAAA=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:45Z"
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
      time: "2026-12-25T16:59:53Z"
    name: zarf-ansible.shop
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    data: eyJuYW1lIjoic2hvcCIsImRpZ2VzdCI6InNoYTI1NjpmY2QzY2NkOTEwMmIzYTI3NGMxN2I1ZTYzNDVkNTljYTRkNTRhZjYxNWU5NDM0MmI0NDU0ZGUzMWUzYTA1NzhiIiwiZGF0YSI6eyJraW5kIjoiWmFyZlBhY2thZ2VDb25maWciLCJtZXRhZGF0YSI6eyJuYW1lIjoic2hvcCIsInZlcnNpb24iOiIxLjAuMCIsImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwiYWdncmVnYXRlQ2hlY2tzdW0iOiJiMjRjMzc0NDg2N2UyNmNmYTllZTI3ZDNmNDc0ODFlZDQ4ZjRiODkxMTBjNjA0Mjk5ODZiOTdkYWFiYTgxOGI0In0sImJ1aWxkIjp7ImFyY2hpdGVjdHVyZSI6ImFtZDY0IiwidGltZXN0YW1wIjoiRnJpLCAyNSBEZWMgMjAyNiAxNjo1ODo0OCArMDAwMCIsInZlcnNpb24iOiJ2MC44NC4wIiwibWlncmF0aW9ucyI6WyJzY3JpcHRzLXRvLWFjdGlvbnMiLCJwbHVyYWxpemUtc2V0LXZhcmlhYmxlIl0sInJlZ2lzdHJ5T3ZlcnJpZGVzIjp7InJlZ2lzdHJ5LnRlc3QiOiIxMjcuMC4wLjE6NDQ3MDkifSwic2lnbmVkIjpmYWxzZSwicHJvdmVuYW5jZUZpbGVzIjpbImNoZWNrc3Vtcy50eHQiXX0sImNvbXBvbmVudHMiOlt7Im5hbWUiOiJzZXR0aW5ncyIsInJlcXVpcmVkIjp0cnVlLCJvbmx5Ijp7ImNsdXN0ZXIiOnt9fSwiaW1wb3J0Ijp7fSwibWFuaWZlc3RzIjpbeyJuYW1lIjoic2V0dGluZ3MiLCJuYW1lc3BhY2UiOiJzaG9wIiwiZmlsZXMiOlsic2V0dGluZ3MtMC55YW1sIl19XSwic2NyaXB0cyI6e30sImFjdGlvbnMiOnsib25DcmVhdGUiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fX0sIm9uRGVwbG95Ijp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19LCJvblJlbW92ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fX19LHsibmFtZSI6InNpdGUiLCJyZXF1aXJlZCI6dHJ1ZSwib25seSI6eyJjbHVzdGVyIjp7fX0sImltcG9ydCI6e30sImNoYXJ0cyI6W3sibmFtZSI6InNpdGUiLCJ2ZXJzaW9uIjoiMS4wLjAiLCJsb2NhbFBhdGgiOiJjaGFydCIsIm5hbWVzcGFjZSI6InNob3AiLCJ2YWx1ZXMiOlt7InNvdXJjZVBhdGgiOiIuc2l0ZSIsInRhcmdldFBhdGgiOiIuc2l0ZSJ9XX1dLCJzY3JpcHRzIjp7fSwiYWN0aW9ucyI6eyJvbkNyZWF0ZSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319fSwib25EZXBsb3kiOnsiZGVmYXVsdHMiOnsic2hlbGwiOnt9fSwiYWZ0ZXIiOlt7ImNtZCI6ImVjaG8gXCIkWkFSRl9WQVJfTUVTU0FHRVwiIFx1MDAzZVx1MDAzZSBhY3Rpb25zLmxvZyJ9XX0sIm9uUmVtb3ZlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19fX0seyJuYW1lIjoiYW5ub3VuY2UiLCJyZXF1aXJlZCI6dHJ1ZSwib25seSI6eyJjbHVzdGVyIjp7fX0sImltcG9ydCI6e30sInNjcmlwdHMiOnt9LCJhY3Rpb25zIjp7Im9uQ3JlYXRlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19LCJvbkRlcGxveSI6eyJkZWZhdWx0cyI6eyJzaGVsbCI6e319LCJhZnRlciI6W3siY21kIjoiLi96YXJmIHRvb2xzIGt1YmVjdGwgY3JlYXRlIGNvbmZpZ21hcCBcImxldmVsLSRaQVJGX1ZBUl9MRVZFTFwiIC0tbmFtZXNwYWNlPXNob3AgLS1kcnktcnVuPXNlcnZlciJ9XX0sIm9uUmVtb3ZlIjp7ImRlZmF1bHRzIjp7InNoZWxsIjp7fX19fX1dLCJjb25zdGFudHMiOlt7Im5hbWUiOiJSRUdJT04iLCJ2YWx1ZSI6Im5vcnRoIn1dLCJ2YXJpYWJsZXMiOlt7Im5hbWUiOiJNRVNTQUdFIiwiZGVmYXVsdCI6ImhlbGxvIn0seyJuYW1lIjoiTEVWRUwiLCJkZWZhdWx0IjoiaW5mbyJ9LHsibmFtZSI6IlBBU1NXT1JEIiwic2Vuc2l0aXZlIjp0cnVlfV0sInZhbHVlcyI6eyJmaWxlcyI6WyJ2YWx1ZXMueWFtbCJdfX0sImNsaVZlcnNpb24iOiJ2MC44NC4wIiwiZ2VuZXJhdGlvbiI6MSwiZGVwbG95ZWRDb21wb25lbnRzIjpbeyJuYW1lIjoic2V0dGluZ3MiLCJpbnN0YWxsZWRDaGFydHMiOlt7Im5hbWVzcGFjZSI6InNob3AiLCJjaGFydE5hbWUiOiJ6YXJmLTBkZWI5N2RiZmFjYWE3MzUwMzUxZTAzMWVjYTM2NDhkNTIwMjFhMDciLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sInN0YXR1cyI6IlN1Y2NlZWRlZCIsIm9ic2VydmVkR2VuZXJhdGlvbiI6MX0seyJuYW1lIjoic2l0ZSIsImluc3RhbGxlZENoYXJ0cyI6W3sibmFtZXNwYWNlIjoic2hvcCIsImNoYXJ0TmFtZSI6InNpdGUiLCJzdGF0dXMiOiJTdWNjZWVkZWQifV0sInN0YXR1cyI6IlN1Y2NlZWRlZCIsIm9ic2VydmVkR2VuZXJhdGlvbiI6Mn0seyJuYW1lIjoiYW5ub3VuY2UiLCJpbnN0YWxsZWRDaGFydHMiOm51bGwsInN0YXR1cyI6IlN1Y2NlZWRlZCIsIm9ic2VydmVkR2VuZXJhdGlvbiI6MH1dLCJwYWNrYWdlQ29ubmVjdGl2aXR5IjoiYWlyZ2FwIn0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:47Z"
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
      time: "2026-12-25T16:59:53Z"
    name: zarf-package-shop
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    state: eyJkaXN0cm8iOiAidW5rbm93biIsICJzdG9yYWdlQ2xhc3MiOiAibG9jYWwtcGF0aCIsICJpcEZhbWlseSI6ICJpcHY0IiwKICJyZWdpc3RyeUluZm8iOiB7ImFkZHJlc3MiOiAiMTI3LjAuMC4xOjMxOTk5IiwgInBvcnQiOiAzMTk5OSwgInJlZ2lzdHJ5TW9kZSI6ICJub2RlcG9ydCIsICJzZWNyZXQiOiAiYmFyZS1yZWdpc3RyeS1zZWNyZXQiLAogICAicHVzaFVzZXJuYW1lIjogInphcmYtcHVzaCIsICJwdXNoUGFzc3dvcmQiOiAiYmFyZS1yZWdpc3RyeS1wdXNoIiwgInB1bGxVc2VybmFtZSI6ICJ6YXJmLXB1bGwiLCAicHVsbFBhc3N3b3JkIjogImJhcmUtcmVnaXN0cnktcHVsbCJ9LAogImdpdFNlcnZlciI6IHsiYWRkcmVzcyI6ICJodHRwOi8vemFyZi1naXRlYS1odHRwLnphcmYuc3ZjLmNsdXN0ZXIubG9jYWw6MzAwMCIsCiAgICJwdXNoVXNlcm5hbWUiOiAiemFyZi1naXQtdXNlciIsICJwdXNoUGFzc3dvcmQiOiAiYmFyZS1naXQtcHVzaCIsICJwdWxsVXNlcm5hbWUiOiAiemFyZi1naXQtcmVhZC11c2VyIiwgInB1bGxQYXNzd29yZCI6ICJiYXJlLWdpdC1wdWxsIn19Cg==
  kind: Secret
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Secret","metadata":{"annotations":{},"labels":{"app.kubernetes.io/managed-by":"zarf"},"name":"zarf-state","namespace":"zarf"},"stringData":{"state":"{\"distro\": \"unknown\", \"storageClass\": \"local-path\", \"ipFamily\": \"ipv4\",\n \"registryInfo\": {\"address\": \"127.0.0.1:31999\", \"port\": 31999, \"registryMode\": \"nodeport\", \"secret\": \"bare-registry-secret\",\n   \"pushUsername\": \"zarf-push\", \"pushPassword\": \"bare-registry-push\", \"pullUsername\": \"zarf-pull\", \"pullPassword\": \"bare-registry-pull\"},\n \"gitServer\": {\"address\": \"http://zarf-gitea-http.zarf.svc.cluster.local:3000\",\n   \"pushUsername\": \"zarf-git-user\", \"pushPassword\": \"bare-git-push\", \"pullUsername\": \"zarf-git-read-user\", \"pullPassword\": \"bare-git-pull\"}}\n"}}
    creationTimestamp: "2026-12-25T16:58:43Z"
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
      time: "2026-12-25T16:58:43Z"
    name: zarf-state
    namespace: zarf
  type: Opaque
- apiVersion: v1
  data:
    password: cmVsZWFzZWQtUGE1NXdvcmQ=
    registry: YmFyZS1yZWdpc3RyeS1wdWxs
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: zarf-0deb97dbfacaa7350351e031eca3648d52021a07
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2026-12-25T16:59:48Z"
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
      time: "2026-12-25T16:59:48Z"
    name: login
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    password: YmFyZS1naXQtcHVsbA==
    username: emFyZi1naXQtcmVhZC11c2Vy
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:47Z"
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
      time: "2026-12-25T16:59:47Z"
    name: private-git-server
    namespace: shop
  type: Opaque
- apiVersion: v1
  data:
    .dockerconfigjson: eyJhdXRocyI6eyIxMjcuMC4wLjE6MzE5OTkiOnsiYXV0aCI6ImVtRnlaaTF3ZFd4c09tSmhjbVV0Y21WbmFYTjBjbmt0Y0hWc2JBPT0ifX19
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:47Z"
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
      time: "2026-12-25T16:59:47Z"
    name: private-registry
    namespace: shop
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLzhSVlRXL2JPQlArSzhhOGgxNWttNVF0eFNid0hpcTNkdHg4SVcxaTJhcUtnSkpvU1RWRkVoS2x4QW55M3hla0V6ZFpGRjNzYVFFZHhDSG42NWxuWnA1QTBJb0JnYWJVREJ3b3hWWUNlWUp0V1RmNkxtT0t5ejNMZ0lDTFhMK1AzYjdyM1dDZmVGTXluZzU4LytRRVQveVJINEVEblA1TGhZdzFhVjBxWFVvQkJKYWkwWlR6WGlvcnhabU5wZEZVdHcwUU9GcDlkaUF0YUsxTmhCWFROS09hbXYvM09YU3NiZzVHOFFBTkVEaEFWYms2Q2p2WDJPRXkzUUVSTGVjT2FGWXBUalZyZ0h3L0dqc0toOGJzWUU4cmJvSzJIbUd6RHRTcVd1MVRsM2ZKVDVsblB6K2ZVWmUzMFNlWlg3dlROcXE0dUFubjk3TUs4Mnd4MzIzV1g0dXJYT2JMaFZjazRhMi9QTDFVMmVMMkxGck0wZVpHbmkxbndTTmRmK1ZYWlhEQzlnRktrSHBNM0hGK3pxTWlPVjN4ZE8vWisrWHBmWjZ1VjEyMnVNMjNhMlQxTnVFRGV0SGJiMEp2ZHgwKzNOUEYvQ29MVVg0MUN5YkwwemxPUmtZWFQyY2wwdWZYcWtnWFBJeldYeDVwT0cydnlzQzl1RlkxRGIzZFZSbDhTbHl2b21GMnVWbC9QRXZDRmRxRVg0dHM4ZG1mbFIvenBKcnI2RWJtU2NoRldzMlIwVGZ5VGVpMXljaTg0MTBpTHV6YjVTeVFVZmlnejhXbFBIZUxMbkViZjNrYWRPbm9XdFBRZTh3Vzh5YVpQZHdubzB0MHZsN2RSNk12UmZRZWszMjBqdFFyeG16VTVPZjhDMDhXcXlKMWI5dmJhdVhTOWFVeU9HMW53VU1XVGxIMExaaHVyK1gvd1lGS1pycTBsZndiRXlkazdFWHcvTU9CanZMV0ZQM0FnaVl0V0VYZm4zNFpRUWpodnYxdUVDTDJNeVRlbHZ5WGhYOXk2VUFxeGJiTURXVXRWOGtUcEpMTHRnWUNOY3NNNXhuVkRSRFhBVTF6eStBUmd1ZG5CeW9xeWkxck5CRG85L3V4K0Yvdm0yenJsSkdlc1RUOERWdmZ2aG5xU2cyWnk3Q0gwWGpxVFU3dzhKSFcyejRWVFpsdzFxOWIwY2VUaVlmSDNzaDFEM2RqUE1ZVGYreTdFNnQ5a0NFZm80bC80dUdoYmNRWFI3LzZpL1E2SEF2VEpTUVd2VjVEdVNhOUFGOWtaOTcyd1VwS3pVanZ3MVA4a25rTUpEYTV4K0RFaCt4amszNXM4cmQzQm9FWW5qL0VZbGVLalBSbUZzSUxxbUx4T2dLc0swNFR4aHY3Mit1WllBY1o2NGFLcGp1YUc1UUtxY3lkNmU0RFpyR0lCVGhRU0xsNzEvaFZtZGZVVGlVSGpFc2djUFFKRGlpcWk1ZFpNL3o5akhoVHF2K3NBbi9HNmdEQ01WRWpva0pJYlUrdkdCYU1WNE9tR0JxQVNFL0pSdmZMdzVCMjdLRlZlVTB6OXFiYU5ldktRd2d4NEJqQUFkWXhZZmo4SGQ3cUd4VGZXSUFmTDl1amJvVnREVTFyemJJN3FuKzNSancwOEtiamlZZE9KaVBUZ2E4TDR3L3ZKd2hqei9Xd2E5NnJnamFtek4vYU5HVXNPMnlWakJrVGQwcnlNaTN0SG9DRWJXWE4raWI3ZmxxekF5TisyTEh4dWtxd1l6blRLSnJhOVZOSVpaZU40dnU3aXVsQ0d1NDBEWVhudndJQUFQLy96SEdkbW1jSEFBQT0=
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:50Z"
    labels:
      modifiedAt: "1798217990"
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
      time: "2026-12-25T16:59:50Z"
    name: sh.helm.release.v1.site.v1
    namespace: shop
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFDLyt4VjM0L2lOaEQrVnlMM2xZQ2R4SVJZNmtPWDIyVkJkN25lL29CQXFVNk9iVWdXMjRsaUJ4Wk8rNzlYRGdlOWUraEpWYXMrVllvaTIyUFArSnY1UHM4WG9La1NnSUFUYlRZKzVDSlBZcDV2S0tNMERqRU1NUkl3UklMUmNCaU5PQTVnZ0NpTVFRK1VlbE1COGdWc3lzYll6MXpVc2pvS0RnZ0lZREQwVWVBSCtBa05DVTVJRlBkREhPSXdpZUo0QlhwQTByOTVnQXZEbXJLMlphVUJBVk50TEpYU1k1V3FwYkFDOUlDeDFMWUdFSEQxK3RZRHJLQ05kVGRVd2xKT0xYWGpyMkFiZXZCTlVkVytFZGFXZW11dUE5QURlOUdZY3lqWVIzMFVKNlBBL1REb0FWcVg4NnQxSDdnd3NtSTdRSFFyWlE5WW9XcEpyVENBL0hhTk5iQ3FIb2hBSUl4Z2xPQlJqQVpkcnFrMlpTNkYzN1RhUjZNUlJoRU9nK0JzaTFDRVJzTm9HSXk2MCtjMU9BeGpqREZPQm9ycWNpT01OWVByL1dIL1NKVjB5ZXFRQWhHYWNwbmQxSE0xUDdKQTd2T1hhc3RmN2xpdWJKMnJUOFBwYmJyUDFhcGVRVlN3dTljMlg4emhjdkZROE1udE1KdEUyK2tFRi9uaWVUaTlUeVcvZjZoenhVL1pCTytXMlVQeFViNjIwL0dOWFdYcGFibmc4bU41dzZhYXkzeVM3dlBGODNhbFovdjg4YWJOd3hta2Q0ZXk4M2Vmd21YMmNONzdjbnRNajlIaC9jc3Y3WWVuNnZUaGFZYy9QdDZZUEVpTGZJd095K3loeXNZemxwZlF2cCsvdGovRWNaZktaVGlUL0VjWUpxLzdWU0RiYklKUC9IN21zTngrZytPd3pOSVRENUxqNmwyMXpjYXo0MnJ4S3BkWktsZGo5R241OUl3NjJ4WEhUSzRDNmZ6Z0RvdWFGVXc5VzZibW1tWXBaSHBuMmYzYzVPZjk1U2FEUDRPMzMzdGdUMlhyaUhGbWltR0ZVUFQ3bWFxNExUdktRQWlSMzMxUEVKTHVjenJZbFBMaTRhMEhMaVFBQlBpK3Y5WS9lWTlWMnpCQnZMOW05My9KeFc5djlHL0Z4UkZPNGpBWWhZTk8zVi9qL0tsSzR1M1JXdTlLelluM0tGZ2o3RnBmNUUvVzJ2TWt6WVUwM2REem5NcytGL3RCVGRtT2JnWHhYTmFjelVtWGVMTGFsbnF0alcxS3ZYMTNjVkZUWXc1Vnc0blhDQ21vRWR6L2xXTHNscHk1RWR2UzJPWkl2Sncyd3I5TS9icVZjcTMvcjlSM2xicldSUWxqdWdvY2hHU1ZFdDZtcVpTbnE4WVd6dXdlZUVFOEZNUjkySWQ5UkVLVUpJa25LMGFsWDFPMzZWejBjYVUzNWZZRHJmOUozUy9wV2V1MS9yWWZvRjczcHB1YU1xZFNkNmpyQ2JVOGZsYkNGcFhyWnNaUThQWkhBQUFBLy85Z0FVekZWZ2NBQUE9PQ==
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T16:59:48Z"
    labels:
      modifiedAt: "1798217988"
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
      time: "2026-12-25T16:59:48Z"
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
    creationTimestamp: "2026-12-25T16:59:50Z"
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
      time: "2026-12-25T16:59:50Z"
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
    creationTimestamp: "2026-12-25T16:59:48Z"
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
      time: "2026-12-25T16:59:48Z"
    name: settings
    namespace: shop
- apiVersion: v1
  data:
    salt: B1MdK5fx
    site: '{"colour":"red","seats":2,"tag":"1.30"}'
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: site
      meta.helm.sh/release-namespace: shop
    creationTimestamp: "2026-12-25T16:59:50Z"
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
      time: "2026-12-25T16:59:50Z"
    name: site
    namespace: shop
kind: List
metadata:
  resourceVersion: ""
