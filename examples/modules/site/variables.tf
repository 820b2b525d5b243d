variable "name" {
  description = "The site. It starts every object's name, and selects devices by their `site` tag."
  type        = string

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]*$", var.name))
    error_message = "The name goes into a device query, so it must be lower-case letters, digits and hyphens."
  }
}

variable "agent_id" {
  description = "The enrolled agent that reaches the site's devices and its AWX."
  type        = string
}

variable "awx_url" {
  description = "Where the agent reaches AWX."
  type        = string
}

variable "awx_token" {
  description = "AWX's API token. Needed only by a run that creates or rotates the secret."
  type        = string
  default     = null
  sensitive   = true
  ephemeral   = true
}

variable "awx_token_version" {
  description = "Raise it to send awx_token again."
  type        = number
}

variable "playbooks" {
  description = "The repository of playbooks."
  type        = object({ url = string, ref = optional(string, "main") })
}

variable "failed_login_threshold" {
  description = "How many failed logins in ten minutes raise an alert."
  type        = number
  default     = 10
}

variable "device_port" {
  description = "The TCP port that is checked on each of the site's devices that has an address."
  type        = number
  default     = 22
}

variable "enabled" {
  description = "Whether the credential rule and the controller are on. ServiceRadar deletes them only once they are off."
  type        = bool
  default     = true
}

variable "deletion_protection" {
  description = "Refuse to destroy the secret and the role profile."
  type        = bool
  default     = false
}

variable "verify_timeout" {
  description = "When set, such as to `15m`, a plan waits that long for the repository to sync and the controller to be ready. An edited repository can take its whole sync interval."
  type        = string
  default     = null
}
