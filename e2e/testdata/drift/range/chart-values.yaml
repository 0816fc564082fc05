from:
  file: "###ZARF_CONST_REGION###"
  layered: first
  dropped: null
