apiVersion: v1
kind: ConfigMap
metadata:
  name: templated
data:
  all: "{{ .Values.app.name | upper }} {{ .Variables.MESSAGE }} {{ .Constants.REGION }} {{ .Pkg.Metadata.Name }} {{ .State.Registry.Address }}"
