---
# An image for AWX. Put the multicall tarball beside this file as airgap-zarf.tar.gz, and run:
#   ansible-builder build --tag airgap-zarf-ee
version: 3
images:
  base_image:
    name: quay.io/ansible/awx-ee:24.6.1
additional_build_files:
  - src: airgap-zarf.tar.gz
    dest: collections
dependencies:
  galaxy:
    collections:
      - name: collections/airgap-zarf.tar.gz
        type: file
