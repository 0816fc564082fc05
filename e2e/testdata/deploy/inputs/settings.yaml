apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  message: "###ZARF_VAR_MESSAGE###"
  banner: "###ZARF_VAR_BANNER###"
  shop: "{{ .Values.shop.colour }} {{ .Values.shop.seats }} {{ .Values.shop.tag }}"
