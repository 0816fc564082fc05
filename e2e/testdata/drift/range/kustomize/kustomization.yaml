configMapGenerator:
  - name: kustomized
    literals: ["message=###ZARF_VAR_MESSAGE###", "braces={{ .Values.untouched }}"]
