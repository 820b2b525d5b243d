# There is only one, so its ID is fixed
terraform import serviceradar_authorization_settings.this authorization_settings
