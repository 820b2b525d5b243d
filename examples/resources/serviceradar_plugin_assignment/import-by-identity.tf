import {
  to = serviceradar_plugin_assignment.status_page
  identity = {
    id = "70fa4e13-9b2c-4d86-a5e7-d48c20b6913f"
  }
}
