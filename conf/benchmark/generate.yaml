# A language model's time to first token, and time per output token.
kind: generate
iterations: 20  # Requests.
prompt_tokens: 128
new_tokens: 32
cache: auto  # The KV cache: dynamic or static. `auto` is static with `compile`.
quality_tokens: 512  # The tokens on which a run is compared with eager fp32. 0 leaves that out.
