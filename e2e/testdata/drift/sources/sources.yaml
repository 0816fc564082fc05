apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: web}
spec:
  url: oci://registry.test/manifests/web
  ref: {tag: "###ZARF_VAR_TAG###"}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: web}
spec:
  type: oci
  url: oci://registry.test/charts
  insecure: false
  secretRef: {name: upstream}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  sources: [{repoURL: "oci://registry.test/charts/web"}]
---
apiVersion: v1
kind: Secret
metadata:
  name: web
  labels: {argocd.argoproj.io/secret-type: repository}
stringData: {url: "oci://registry.test/charts/web", username: upstream, password: upstream-password}
