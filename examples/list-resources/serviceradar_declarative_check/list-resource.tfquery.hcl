# `terraform query -generate-config-out=found.tf` writes a resource and an import block for each.
# Checks that a solution pack manages are left out.
list "serviceradar_declarative_check" "own" {
  provider = serviceradar
}
