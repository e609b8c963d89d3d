"""The private parts of transformers that Runner relies on."""

import pytest
import torch

pytestmark = pytest.mark.slow


def test_a_model_is_built_from_its_config_in_a_type_and_names_its_attention():
    from transformers import BertConfig, BertModel

    import runner.models.transformers  # noqa: F401

    config = BertConfig(hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4)
    model = BertModel._from_config(config, dtype=torch.bfloat16, attn_implementation="eager")
    assert (model.dtype, model.config._attn_implementation) == (torch.bfloat16, "eager")
