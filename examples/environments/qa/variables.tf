variable "endpoint" {
  description = "The server. A saved plan records it, and so cannot be applied to another."
  type        = string
}

variable "awx_token" {
  description = "AWX's API token. A run that creates or rotates the secret needs it for the plan, and again for the apply."
  type        = string
  default     = null
  sensitive   = true
  ephemeral   = true
}

variable "verify_timeout" {
  description = "Set by the pipeline's verify step."
  type        = string
  default     = null
}
