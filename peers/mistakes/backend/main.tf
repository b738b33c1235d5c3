variable "project" { type = string }
variable "scheme" { type = string }
variable "ejects" { type = bool }
variable "timeout" { type = number }
variable "probe" { type = map(string) }

resource "google_compute_health_check" "this" {
  project            = var.project
  name               = "web"
  check_interval_sec = 5
  timeout_sec        = var.timeout

  http_health_check {
    port_specification = var.probe.specification
    port               = lookup(var.probe, "port", null)
  }
}

resource "google_compute_backend_service" "this" {
  project               = var.project
  name                  = "web"
  load_balancing_scheme = var.scheme
  health_checks         = [google_compute_health_check.this.id]

  dynamic "outlier_detection" {
    for_each = var.ejects ? [1] : []
    content {
      consecutive_errors = 3
    }
  }
}

resource "google_compute_region_health_check" "this" {
  name = "database"

  tcp_health_check {
    port = 5432
  }
}

resource "google_compute_region_backend_service" "this" {
  name                  = "database"
  load_balancing_scheme = "EXTERNAL"
  protocol              = "TCP"
  health_checks         = [google_compute_region_health_check.this.id]
}

output "web" { value = google_compute_backend_service.this.id }
output "database" { value = google_compute_region_backend_service.this.id }
