package document

import "github.com/zarf-ansible/zarf-ansible/shared/maintenance"

// Place is where the documents of one kind are: how the names of their Secrets start, and under which key.
type Place struct{ Prefix, Key string }

// The places of the documents that a reader of all zarf's Secrets has to tell apart.
var (
	Receipts      = Place{"zarf-ansible.", "receipts.json.gz"}
	History       = Place{"zarf-ansible-history.", "history.json.gz"}
	Outputs       = Place{"zarf-ansible-outputs.", "outputs.json"}
	Backup        = Place{"zarf-ansible-backup.", "backup.json.gz"}
	Stack         = Place{"zarf-ansible-stack.", "stack.json"}
	StackHistory  = Place{"zarf-ansible-stack-history.", "history.json.gz"}
	Images        = Place{"zarf-ansible-images.", "images.json.gz"}
	Mirrored      = Place{"zarf-ansible-mirrored.", Images.Key}
	RegistryPrune = Place{maintenance.Prune, Images.Key}
)
