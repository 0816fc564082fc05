from:
  layered: "{{ .Values.app.size }}"
