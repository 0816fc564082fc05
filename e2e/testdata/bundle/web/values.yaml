host: "###ZARF_VAR_DB_HOST###"
domain: "###ZARF_VAR_DOMAIN###"
