# A load balancer in the manner of published modules: counts, locals, for_each and dynamic blocks.

variable "name" { type = string }
variable "domains" { type = list(string) }
variable "backends" {
  type = map(object({
    groups       = list(string)
    path         = optional(string, "/")
    enable_cdn   = optional(bool, false)
    logged       = optional(bool, false)
    check_period = optional(number, 5)
  }))
}

locals {
  is_secure = length(var.domains) > 0
  address   = join("", google_compute_global_address.this[*].address)
  url_map   = join("", google_compute_url_map.this[*].self_link)
}

resource "google_compute_global_address" "this" {
  count = 1
  name  = "${var.name}-address"
}

resource "google_compute_global_forwarding_rule" "http" {
  count                 = 1
  name                  = var.name
  target                = google_compute_target_http_proxy.this[0].self_link
  ip_address            = local.address
  port_range            = "80"
  load_balancing_scheme = "EXTERNAL"
}

resource "google_compute_global_forwarding_rule" "https" {
  count                 = local.is_secure ? 1 : 0
  name                  = "${var.name}-https"
  target                = google_compute_target_https_proxy.this[0].self_link
  ip_address            = local.address
  port_range            = "443"
  load_balancing_scheme = "EXTERNAL"
}

resource "google_compute_target_http_proxy" "this" {
  count   = 1
  name    = "${var.name}-http"
  url_map = local.is_secure ? join("", google_compute_url_map.redirect[*].self_link) : local.url_map
}

resource "google_compute_target_https_proxy" "this" {
  count            = local.is_secure ? 1 : 0
  name             = "${var.name}-https"
  url_map          = local.url_map
  ssl_certificates = compact(concat([], google_compute_managed_ssl_certificate.this[*].self_link))
  quic_override    = "NONE"
}

resource "google_compute_managed_ssl_certificate" "this" {
  count = local.is_secure ? 1 : 0
  name  = "${var.name}-certificate"

  managed {
    domains = var.domains
  }
}

resource "google_compute_url_map" "this" {
  count           = 1
  name            = "${var.name}-map"
  default_service = google_compute_backend_service.this[keys(var.backends)[0]].self_link
}

resource "google_compute_url_map" "redirect" {
  count = local.is_secure ? 1 : 0
  name  = "${var.name}-redirect"

  default_url_redirect {
    https_redirect = true
    strip_query    = false
  }
}

resource "google_compute_backend_service" "this" {
  for_each                = var.backends
  name                    = "${var.name}-${each.key}"
  load_balancing_scheme   = "EXTERNAL"
  port_name               = "http"
  enable_cdn              = each.value.enable_cdn
  compression_mode        = "DISABLED"
  custom_request_headers  = []
  custom_response_headers = []
  health_checks           = [google_compute_health_check.this[each.key].self_link]

  dynamic "backend" {
    for_each = toset(each.value.groups)
    content {
      group = backend.value
    }
  }

  dynamic "log_config" {
    for_each = each.value.logged ? [1] : []
    content {
      enable      = true
      sample_rate = 1
    }
  }

  dynamic "cdn_policy" {
    for_each = each.value.enable_cdn ? [1] : []
    content {
      cache_mode                   = "CACHE_ALL_STATIC"
      signed_url_cache_max_age_sec = 0
    }
  }

  iap {
    enabled = false
  }
}

resource "google_compute_health_check" "this" {
  for_each           = var.backends
  name               = "${var.name}-${each.key}"
  check_interval_sec = each.value.check_period

  log_config {
    enable = false
  }

  dynamic "http_health_check" {
    for_each = [each.value]
    content {
      port         = 80
      request_path = http_health_check.value.path
    }
  }
}

resource "google_compute_firewall" "probes" {
  count         = 1
  name          = "${var.name}-probes"
  network       = "shop"
  source_ranges = ["130.211.0.0/22", "35.191.0.0/16"]
  target_tags   = ["web"]

  dynamic "allow" {
    for_each = var.backends
    content {
      protocol = "tcp"
      ports    = [80]
    }
  }
}
