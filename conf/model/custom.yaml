# Your own nn.Module: model.target=package.module.factory.
defaults: [_own, _self_]
kind: custom
builder: runner.models.custom.build
target: ???
args: {}
