# Two sound load balancers. Each variable can put a mistake into one of them.

variable "rule_scheme" { default = "EXTERNAL_MANAGED" }
variable "service_scheme" { default = "EXTERNAL_MANAGED" }
variable "service_project" { default = "demo-project" }
variable "passthrough_scheme" { default = "EXTERNAL" }
variable "tier" { default = "PREMIUM" }
variable "ejects" { default = false }
variable "timeout" { default = 5 }
variable "probe" {
  type    = map(string)
  default = { specification = "USE_SERVING_PORT" }
}

provider "google" {
  project = "demo-project"
  region  = "us-central1"
}

module "backend" {
  source  = "./backend"
  project = var.service_project
  scheme  = var.service_scheme
  ejects  = var.ejects
  timeout = var.timeout
  probe   = var.probe
}

resource "google_compute_url_map" "web" {
  name            = "web"
  default_service = module.backend.web
}

resource "google_compute_target_http_proxy" "web" {
  name    = "web"
  url_map = google_compute_url_map.web.id
}

resource "google_compute_global_forwarding_rule" "web" {
  name                  = "web"
  load_balancing_scheme = var.rule_scheme
  network_tier          = var.tier
  port_range            = "80"
  target                = google_compute_target_http_proxy.web.id
}

resource "google_compute_forwarding_rule" "database" {
  name                  = "database"
  load_balancing_scheme = var.passthrough_scheme
  ports                 = ["5432"]
  backend_service       = module.backend.database
}
