data "serviceradar_agents" "all" {}

output "connected_agents" {
  value = [for agent in data.serviceradar_agents.all.items : agent.uid if agent.status == "connected"]
}
