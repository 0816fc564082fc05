apiVersion: colonel-byte.dev/v1alpha1
kind: PackagePrerequisites
metadata:
  package: shop
  version: 1.40
  description: Every key of the format, café included.
requires:
  kubernetes:
    version: 1.30
  argocd:
    version: ">=2.10 <4"
  controllers:
    - name: argocd-application-controller
      kind: StatefulSet
    - name: webhook
      namespace: certs
      minAvailable: 2
      version: ^1.14
  crds:
    - applications.argoproj.io
  storage:
    defaultClass: true
    classes: [fast]
    accessModes: [ReadWriteMany]
  packages:
    - names: [init, init-slim]
    - {id: disks, name: local, version: ">=0.4"}
    - {id: disks, name: replicated}
provides:
  priority: -1
  capabilities:
    - {name: shop-api, version: 2}
  crds: [orders.shop.example]
  namespaces: [shop]
