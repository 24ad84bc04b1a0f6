// 60 mm of WR-90 guide along z, with a slab 10 mm thick in the middle. Make the mesh with: gmsh waveguide.geo -3
SetFactory("OpenCASCADE");
a = 22.86;
b = 10.16;
Box(1) = {0, 0, 0, a, b, 25};
Box(2) = {0, 0, 25, a, b, 10};
Box(3) = {0, 0, 35, a, b, 25};
BooleanFragments{Volume{1:3}; Delete;}{}
MeshSize{PointsOf{Volume{:};}} = 7;
Physical Volume("air") = {1, 3};
Physical Volume("slab") = {2};
Physical Surface("input") = Surface In BoundingBox{-1, -1, -1, a + 1, b + 1, 1};
Physical Surface("output") = Surface In BoundingBox{-1, -1, 59, a + 1, b + 1, 61};
