import {
  to = serviceradar_user.break_glass
  id = "name:break-glass@example.com" # or the UUID
}
