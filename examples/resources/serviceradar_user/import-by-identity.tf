import {
  to = serviceradar_user.break_glass
  identity = {
    id = "3f8a6c21-7d94-4b05-a1e3-c52b9d0e6f47"
  }
}
