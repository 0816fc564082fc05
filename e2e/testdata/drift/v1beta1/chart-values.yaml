templated: "{{ .Pkg.Metadata.Name }}"
