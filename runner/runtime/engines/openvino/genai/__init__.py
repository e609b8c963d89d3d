"""Text generation in OpenVINO GenAI, on a CPU."""
