provider "google" {
  project = "demo-project"
}

resource "google_compute_network" "shop" {
  name                    = "shop"
  auto_create_subnetworks = false
}

resource "google_compute_instance_group" "web" {
  name    = "web"
  zone    = "us-central1-a"
  network = google_compute_network.shop.id

  named_port {
    name = "http"
    port = 80
  }
}

module "site" {
  source     = "./site"
  name       = "shop"
  domains    = ["shop.example.com"]
  depends_on = [google_compute_network.shop]

  backends = {
    files = { groups = [google_compute_instance_group.web.self_link], enable_cdn = true }
    pages = { groups = [google_compute_instance_group.web.self_link], path = "/healthz", logged = true }
  }
}
