// A ball of radius 0.5 m in three nested cubes, which end the total field, the scattered field and the absorbing
// layer. Make the mesh with: gmsh mie.geo -3
SetFactory("OpenCASCADE");
half[] = {0.8, 1.2, 1.8};
Sphere(1) = {0, 0, 0, 0.5};
For i In {0:2}
  Box(i + 2) = {-half[i], -half[i], -half[i], 2 * half[i], 2 * half[i], 2 * half[i]};
EndFor
BooleanDifference(7) = {Volume{4}; Delete;}{Volume{3};};
BooleanDifference(6) = {Volume{3}; Delete;}{Volume{2};};
BooleanDifference(5) = {Volume{2}; Delete;}{Volume{1};};
Coherence;
Physical Volume("ball") = {1};
Physical Volume("air") = {5, 6};
Physical Volume("layer") = {7};
Physical Surface("box") = CombinedBoundary{Volume{1, 5};};
MeshSize{PointsOf{Volume{7};}} = 0.9;
MeshSize{PointsOf{Volume{6};}} = 0.8;
MeshSize{PointsOf{Volume{5};}} = 0.55;
MeshSize{PointsOf{Volume{1};}} = 0.27;
Mesh.ElementOrder = 2;  // curved cells follow the ball
Mesh.OptimizeNetgen = 1;
